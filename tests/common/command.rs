//! Running the binary.

use super::Folder;
use std::{
    env, fs,
    process::{Command, Output},
};

impl Folder {
    /// The binary, to be run in this folder with arguments that blanks separate.
    pub fn command(&self, arguments: &str) -> Command {
        // Setting this when the tests run lets them run on another machine than they were built on.
        let binary = env::var_os("CARGO_BIN_EXE_burnish").unwrap_or(env!("CARGO_BIN_EXE_burnish").into());
        let mut command = Command::new(fs::canonicalize(binary).unwrap());
        command.current_dir(self.path("")).args(arguments.split_whitespace());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        if arguments.starts_with("render") || arguments.starts_with("bench") {
            command.arg("--validate");
        }
        command
    }

    /// Runs the binary, which must succeed, and returns its stdout as text.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        String::from_utf8(exits_with(0, &mut self.command(arguments)).stdout).unwrap()
    }
}

#[track_caller]
pub fn exits_with(status: i32, command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output
}

/// The command must fail with this status, and with a message that holds each of `words`.
#[track_caller]
pub fn assert_refused(status: i32, command: &mut Command, words: &[&str]) {
    let message = String::from_utf8(exits_with(status, command).stderr).unwrap();
    assert!(message.contains("error") && words.iter().all(|word| message.contains(word)), "{words:?}: {message}");
}
