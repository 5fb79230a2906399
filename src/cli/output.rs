//! What every command prints in the same way: progress, warnings and JSON.

use burnish::{
    scene::{Progress, printable},
    writing::say,
};
use std::{
    io::{self, IsTerminal, Write},
    sync::Arc,
    time::{Duration, Instant},
};

/// Quick work shows no progress.
const QUIET_FOR: Duration = Duration::from_millis(400);

/// A line that rewrites itself, if there is a terminal to show it.
pub fn progress() -> Option<Progress> {
    let start = Instant::now();
    io::stderr().is_terminal().then_some(Arc::new(move |task: &str, done: f32| {
        if start.elapsed() > QUIET_FOR {
            let task: String = printable(task).chars().take(70).collect();
            let _ = write!(io::stderr(), "\x1b[K{task} {:.0}%\r", 100.0 * done);
        }
    }))
}

pub fn clear_progress() {
    if io::stderr().is_terminal() {
        let _ = write!(io::stderr(), "\x1b[K");
    }
}

pub fn warn(warnings: &[String]) {
    clear_progress();
    warnings.iter().for_each(|warning| say(format_args!("warning: {warning}")));
}

pub fn write_json(out: &mut impl Write, value: &impl serde::Serialize) -> anyhow::Result<()> {
    // JSON lets the upper control codes through, and some terminals obey them.
    for c in serde_json::to_string_pretty(value)?.chars() {
        if c.is_control() && c != '\n' { write!(out, "\\u{:04x}", u32::from(c))? } else { write!(out, "{c}")? }
    }
    Ok(writeln!(out)?)
}
