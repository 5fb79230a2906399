//! Connecting to the display, and losing it. winit panics in both cases, and here that becomes an error.

use anyhow::{Result, anyhow};
use std::{
    cell::{Cell, RefCell},
    panic::{self, AssertUnwindSafe},
    sync::Once,
};
use winit::{error::EventLoopError, event_loop::EventLoop};

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
    /// The message of a panic in winit or one of the libraries that it loads.
    static CAUSE: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Returns the message if `work` panics inside the window system's crates. Any other panic goes on.
pub fn guard<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let file = panic.location().map_or("", |location| location.file());
            if IS_GUARDED.get() && ["platform_impl", "xkbcommon"].iter().any(|part| file.contains(part)) {
                CAUSE.set(Some(panic.payload_as_str().unwrap_or("the window system failed").into()));
            } else {
                usual(panic);
            }
        }));
    });
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    outcome.map_err(|panic| CAUSE.take().unwrap_or_else(|| panic::resume_unwind(panic)))
}

fn event_loop() -> Result<EventLoop<()>, EventLoopError> {
    let builder = &mut EventLoop::builder();
    // The default menu's Cmd+Q would end the program without asking about unsaved edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
    // winit 0.30 hears of no dropped file on Wayland, so the desktop's X server is used if it has one.
    #[cfg(target_os = "linux")]
    if std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()) {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(builder);
    }
    builder.build()
}

pub fn connect() -> Result<EventLoop<()>> {
    let cause = match guard(event_loop) {
        Ok(Ok(event_loop)) => return Ok(event_loop),
        // An error of the system's starts with a place in winit's source.
        Ok(Err(error)) => error.to_string().split_once(": ").map_or(error.to_string(), |(_, cause)| cause.into()),
        Err(cause) => cause,
    };
    let remedy = if cause.to_lowercase().contains("librar") {
        "Install the X11 libraries; on Debian and Ubuntu: apt install libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1"
    } else {
        "Run burnish on a desktop, or set DISPLAY to a running X server"
    };
    let cause = cause.trim_end_matches('.');
    Err(anyhow!("could not open a window: {cause}. {remedy}. `burnish render INPUT -o FILE` needs no display"))
}

pub fn lost() -> anyhow::Error {
    anyhow!("the window or its display went away")
}
