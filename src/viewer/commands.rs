//! What a key or a button can ask for. One table serves the keyboard and the help overlay.

use egui::{Key, Modifiers};
use glam::DVec3;

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    FrameAll,
    ResetView,
    /// The way from the models to the camera.
    LookFrom(DVec3),
    ToggleProjection,
    ToggleUpAxis,
    ToggleWireframe,
    TogglePlaying,
    StepChannel(isize),
    ToggleSplit,
    Open,
    StepFile(isize),
    Reload,
    /// -1 undoes, and 1 redoes.
    StepEdit(isize),
    Save,
    SaveAs,
    Screenshot,
    TogglePanel,
    ToggleHelp,
    Dismiss,
    Quit,
}

/// A line of the help overlay.
pub struct Binding {
    pub keys: &'static str,
    pub does: &'static str,
    /// Empty for what the viewport handles by itself.
    shortcuts: &'static [(Modifiers, Key, Command)],
}

const fn bind(keys: &'static str, does: &'static str, shortcuts: &'static [(Modifiers, Key, Command)]) -> Binding {
    Binding { keys, does, shortcuts }
}

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;

#[rustfmt::skip]
pub const GROUPS: [(&str, &[Binding]); 4] = {
    use Command::*;
    [
        ("Move", &[
            bind("Drag", "Orbit about the point grabbed", &[]),
            bind("Right or Shift+drag", "Pan", &[]),
            bind("Wheel", "Zoom to the cursor", &[]),
            bind("Ctrl+drag", "Look around", &[]),
            bind("W A S D, Q E", "Fly; faster with Shift", &[]),
            bind("Home, F", "Frame everything", &[(PLAIN, Key::Home, FrameAll), (PLAIN, Key::F, FrameAll)]),
            bind("0", "The scene's own camera", &[(PLAIN, Key::Num0, ResetView)]),
            bind("1, 3, 7", "Front, right, top", &[
                (PLAIN, Key::Num1, LookFrom(DVec3::Z)),
                (PLAIN, Key::Num3, LookFrom(DVec3::X)),
                (PLAIN, Key::Num7, LookFrom(DVec3::Y)),
            ]),
            bind("Ctrl+1, 3, 7", "Back, left, bottom", &[
                (CTRL, Key::Num1, LookFrom(DVec3::NEG_Z)),
                (CTRL, Key::Num3, LookFrom(DVec3::NEG_X)),
                (CTRL, Key::Num7, LookFrom(DVec3::NEG_Y)),
            ]),
            bind("5", "Orthographic or perspective", &[(PLAIN, Key::Num5, ToggleProjection)]),
        ]),
        ("Window", &[
            bind("N", "Show or hide the panel", &[(PLAIN, Key::N, TogglePanel)]),
            bind("H, F1", "This help", &[(PLAIN, Key::H, ToggleHelp), (PLAIN, Key::F1, ToggleHelp)]),
            bind("Esc", "Dismiss messages", &[(PLAIN, Key::Escape, Dismiss)]),
            bind("Ctrl+Q", "Quit", &[(CTRL, Key::Q, Quit)]),
        ]),
        ("Inspect and edit", &[
            bind("Click", "Pick a material, or probe a pixel", &[]),
            bind("Ctrl+Z, Ctrl+Y", "Undo, redo", &[
                (CTRL, Key::Z, StepEdit(-1)),
                (CTRL, Key::Y, StepEdit(1)),
                (CTRL.plus(SHIFT), Key::Z, StepEdit(1)),
            ]),
            bind("Space", "Play or pause the animation", &[(PLAIN, Key::Space, TogglePlaying)]),
            bind("Z", "Wireframe", &[(PLAIN, Key::Z, ToggleWireframe)]),
            bind("C, Shift+C", "Next, previous channel", &[(PLAIN, Key::C, StepChannel(1)), (SHIFT, Key::C, StepChannel(-1))]),
            bind("V", "Split against the lit picture", &[(PLAIN, Key::V, ToggleSplit)]),
            bind("U", "The models' up axis: Y or Z", &[(PLAIN, Key::U, ToggleUpAxis)]),
        ]),
        ("Files", &[
            bind("Drop a file", "Open it", &[]),
            bind("Ctrl+O", "Open a model, scene or sky", &[(CTRL, Key::O, Open)]),
            bind("Left, Right", "Previous, next in the folder", &[
                (PLAIN, Key::ArrowLeft, StepFile(-1)),
                (PLAIN, Key::ArrowRight, StepFile(1)),
            ]),
            bind("Up, F5", "Reload", &[(PLAIN, Key::ArrowUp, Reload), (PLAIN, Key::F5, Reload)]),
            bind("Ctrl+S", "Save the scene", &[(CTRL, Key::S, Save)]),
            bind("Ctrl+Shift+S", "Save it under another name", &[(CTRL.plus(SHIFT), Key::S, SaveAs)]),
            bind("F12", "Screenshot", &[(PLAIN, Key::F12, Screenshot)]),
        ]),
    ]
};

pub fn for_key(key: Key, held: Modifiers) -> Option<Command> {
    let mut shortcuts = GROUPS.iter().flat_map(|(_, bindings)| *bindings).flat_map(|binding| binding.shortcuts);
    shortcuts
        .find(|(modifiers, bound, _)| *bound == key && held.matches_exact(*modifiers))
        .map(|(.., command)| *command)
}
