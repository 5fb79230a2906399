//! The `burnish` command: arguments and exit status.

// These macros panic if their stream is full or closed.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod cli;
#[cfg(unix)]
mod signals;

use burnish::{scene::UsageError, writing::say};
use clap::Parser;
use std::{io, process::ExitCode};

fn main() -> ExitCode {
    #[cfg(unix)]
    signals::wait_for_writes();
    let Err(error) = cli::Cli::parse().run() else { return ExitCode::SUCCESS };
    // A reader that has seen enough, such as `head`, is no failure.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    say(format_args!("error: {error:#}"));
    ExitCode::from(if error.is::<UsageError>() { 2 } else { 1 })
}
