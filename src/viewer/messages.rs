//! What the window has to tell. Errors and warnings go to stderr too.

use crate::{scene::printable, writing::say};
use std::time::{Duration, Instant};

const NOTE_LIFE: Duration = Duration::from_millis(2500);

#[derive(Default)]
pub struct Messages {
    /// These two stay until they are dismissed or a scene arrives.
    pub error: Option<String>,
    pub warnings: Vec<String>,
    note: Option<(String, Instant)>,
}

impl Messages {
    pub fn fail(&mut self, error: &anyhow::Error) {
        let text = Vec::from_iter(format!("{error:#}").lines().map(printable)).join("\n");
        say(format_args!("error: {text}"));
        self.error = Some(text);
    }

    pub fn warn(&mut self, warnings: Vec<String>) {
        warnings.iter().for_each(|warning| say(format_args!("warning: {warning}")));
        self.warnings.extend(warnings);
    }

    pub fn note(&mut self, text: String) {
        self.note = Some((text, Instant::now() + NOTE_LIFE));
    }

    /// The latest note and the time that it has left.
    pub fn current_note(&self) -> Option<(&str, Duration)> {
        let (text, end) = self.note.as_ref()?;
        Some((text, end.checked_duration_since(Instant::now())?))
    }

    pub fn dismiss(&mut self) {
        self.error = None;
        self.warnings = Vec::new();
    }
}
