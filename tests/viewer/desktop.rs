//! A viewer on an X server of its own, driven by `xdotool` and seen through the server's frame buffer.

use image::{Rgb, RgbImage};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use std::{
    fs,
    io::{BufRead, BufReader, Read, Seek, SeekFrom},
    ops::Range,
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};
use tempfile::TempDir;

pub const BURNISH: &str = env!("CARGO_BIN_EXE_burnish");
/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(180);
const SCREEN: (u32, u32) = (1280, 900);
pub const PANEL_WIDTH: u32 = 320;
/// Of the picture, beside the panel, in the window that a test starts with.
pub const PICTURE: (u32, u32) = (320, 360);

/// Ends with the test, however that ends.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Desktop {
    viewer: Option<Process>,
    server: Option<Process>,
    pub display: String,
    pub window: String,
    /// Holds the frame buffer, the viewer's stderr, and `work`, which the viewer runs in.
    root: TempDir,
}

impl Desktop {
    /// With these files in its working folder.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let root = TempDir::new().unwrap();
        let mut desktop = Self { viewer: None, server: None, display: String::new(), window: String::new(), root };
        desktop.replace_server();
        fs::create_dir(desktop.path("")).unwrap();
        files.iter().for_each(|(name, text)| desktop.write(name, text));
        desktop
    }

    /// Kills the X server, if there is one, and starts another.
    pub fn replace_server(&mut self) {
        self.server = None;
        let mut server = Command::new("Xvfb");
        let options = format!("-displayfd 1 -screen 0 {}x{}x24 -nolisten tcp -noreset -fbdir", SCREEN.0, SCREEN.1);
        server.args(options.split(' ')).arg(self.root.path());
        let mut server = Process(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("install xvfb"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb didn't start");
        self.display = format!(":{}", number.trim());
        self.server = Some(server);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1");
        command.env("XDG_STATE_HOME", self.root.path().join("state"));
        command.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    /// Opens the viewer with validation on, and waits until it has a scene and the keyboard.
    pub fn open(&mut self, arguments: &str) {
        self.open_scaled(arguments, 1);
    }

    pub fn open_scaled(&mut self, arguments: &str, scale: u32) {
        let size = format!("{}x{}", scale * (PICTURE.0 + PANEL_WIDTH), scale * PICTURE.1);
        // Tests that run in the background inherit signals that are ignored.
        let mut viewer = self.command("env");
        viewer.args(["--default-signal", BURNISH]);
        viewer.args(arguments.split_whitespace()).args(["--validate", "--size", &size]);
        viewer.env("WINIT_X11_SCALE_FACTOR", scale.to_string());
        if self.path("shaders").exists() {
            viewer.env("BURNISH_SHADERS", "shaders");
        }
        self.start(viewer);
    }

    /// Runs a viewer that `command` made.
    pub fn start(&mut self, mut viewer: Command) {
        viewer.stderr(fs::File::create(self.root.path().join("stderr")).unwrap());
        self.viewer = Some(Process(viewer.spawn().unwrap()));
        let find = |desktop: &Self| desktop.try_xdotool("search --onlyvisible --name .-.burnish");
        self.wait_for("the first scene", |desktop| find(desktop).is_some());
        self.window = find(self).unwrap();
        self.xdotool("windowfocus --sync WINDOW");
    }

    fn try_xdotool(&self, line: &str) -> Option<String> {
        let output = self.command("xdotool").args(line.replace("WINDOW", &self.window).split(' ')).output();
        let output = output.expect("install xdotool");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    /// `WINDOW` stands for the viewer's.
    pub fn xdotool(&self, line: &str) -> String {
        self.try_xdotool(line).unwrap_or_else(|| panic!("xdotool {line} failed\n{}", self.stderr()))
    }

    pub fn press(&self, keys: &str) {
        self.xdotool(&format!("key {keys}"));
    }

    /// Types a line and presses Enter.
    pub fn answer(&self, text: &str) {
        self.xdotool(&format!("type {text}"));
        self.press("Return");
    }

    pub fn click(&self, (x, y): (u32, u32)) {
        self.xdotool(&format!("mousemove {x} {y} click 1"));
    }

    pub fn drag(&self, button: u8, (x, y): (u32, u32), (to_x, to_y): (u32, u32)) {
        self.xdotool(&format!("mousemove {x} {y} mousedown {button} mousemove {to_x} {to_y} mouseup {button}"));
    }

    pub fn stderr(&self) -> String {
        fs::read_to_string(self.root.path().join("stderr")).unwrap_or_default()
    }

    pub fn screen(&self) -> RgbImage {
        self.rows(0..SCREEN.1)
    }

    /// Xvfb keeps its screen as an XWD file, which ends with the rows of BGRX pixels.
    pub fn rows(&self, rows: Range<u32>) -> RgbImage {
        let mut file = fs::File::open(self.root.path().join("Xvfb_screen0")).unwrap();
        let row_bytes = 4 * SCREEN.0;
        let mut bytes = vec![0; row_bytes as usize * rows.len()];
        file.seek(SeekFrom::End(-i64::from(row_bytes * (SCREEN.1 - rows.start)))).unwrap();
        file.read_exact(&mut bytes).unwrap();
        let pixels = bytes.as_chunks().0.iter().flat_map(|&[blue, green, red, _]| [red, green, blue]);
        RgbImage::from_raw(SCREEN.0, rows.len() as u32, pixels.collect()).unwrap()
    }

    /// What `burnish render` makes of these arguments, at the picture's size unless they give another.
    pub fn render(&self, arguments: &str) -> RgbImage {
        let size =
            if arguments.contains("--size") { String::new() } else { format!("--size {}x{}", PICTURE.0, PICTURE.1) };
        let output =
            self.command(BURNISH).args(format!("render -o - {arguments} {size}").split_whitespace()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        image::load_from_memory(&output.stdout).unwrap().into_rgb8()
    }

    pub fn wait_for(&mut self, what: &str, is_met: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_met(self) {
            let ended = self.viewer.as_mut().and_then(|viewer| viewer.0.try_wait().unwrap());
            if ended.is_some() || start.elapsed() > PATIENCE {
                let test = thread::current().name().unwrap_or_default().replace("::", "-");
                let screenshot = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test + ".png");
                self.screen().save(&screenshot).unwrap();
                panic!("gave up waiting for {what}; exit: {ended:?}; see {screenshot:?}\n{}", self.stderr());
            }
            thread::sleep(Duration::from_millis(40));
        }
    }

    pub fn wait_for_title(&mut self, name: &str) {
        let title = format!("{name} - burnish");
        self.wait_for(&title, |desktop| desktop.try_xdotool("getwindowname WINDOW").as_ref() == Some(&title));
    }

    /// Waits until the window shows what `render` gives for these arguments, and returns that.
    pub fn wait_for_picture(&mut self, arguments: &str) -> RgbImage {
        let expected = self.render(arguments);
        self.wait_for(&format!("the picture of {arguments}"), |desktop| shows(&desktop.screen(), &expected));
        expected
    }

    /// In kilobytes.
    pub fn resident_memory(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.viewer.as_ref().unwrap().0.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmRSS")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse().unwrap()
    }

    /// Presses the keys that should end the viewer. Success means that validation found nothing.
    pub fn quit_with(&mut self, keys: &str) {
        self.press(keys);
        let status = self.wait_for_exit();
        assert!(status.success(), "exit: {status}\n{}", self.stderr());
    }

    pub fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.viewer.as_ref().unwrap().0.id() as i32), signal).unwrap();
    }

    pub fn wait_for_exit(&mut self) -> ExitStatus {
        let start = Instant::now();
        let mut viewer = self.viewer.take().unwrap();
        loop {
            if let Some(status) = viewer.0.try_wait().unwrap() {
                return status;
            }
            assert!(start.elapsed() < PATIENCE, "the viewer didn't end\n{}", self.stderr());
            thread::sleep(Duration::from_millis(40));
        }
    }

    /// The text of each.
    pub fn rescue_copies(&self) -> Vec<String> {
        let folders = fs::read_dir(self.root.path().join("state/burnish/rescue")).into_iter().flatten().flatten();
        folders.filter_map(|folder| fs::read_to_string(folder.path().join("edits.toml")).ok()).collect()
    }
}

/// Whether `picture` is at the screen's top left. A simplified mesh may move a few pixels of an outline.
pub fn shows(screen: &RgbImage, picture: &RgbImage) -> bool {
    let differs =
        |(x, y, pixel): &(u32, u32, &Rgb<u8>)| (0..3).any(|part| screen[(*x, *y)][part].abs_diff(pixel[part]) > 1);
    picture.enumerate_pixels().filter(differs).count() <= 20
}
