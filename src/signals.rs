//! A signal ends the program as it would any other, but not while a file is half written.

use nix::sys::signal::{SigSet, Signal, raise};
use std::thread;

/// This must come before any other thread starts, since each inherits which signals are blocked.
pub fn wait_for_writes() {
    let ending = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP, Signal::SIGQUIT]);
    // With this one blocked, a file that passes `ulimit -f` is an error like a full disk.
    if (ending | Signal::SIGXFSZ).thread_block().is_err() {
        return;
    }
    thread::spawn(move || {
        while let Ok(signal) = ending.wait() {
            let _paused = burnish::writing::pause_writing();
            // This returns only if the signal is ignored, as under `nohup`.
            let _ = ending.thread_unblock().and_then(|()| raise(signal)).and_then(|()| ending.thread_block());
        }
    });
}
