//! The viewer's state apart from the window and the device, and what each command does to it.

mod files;
mod playback;

use super::{
    canvas::{Look, Study},
    commands::Command,
    document::{Document, Inputs, Origin},
    folder,
    loading::{Arrival, Clustering, Loading},
    messages::Messages,
    navigation::Navigation,
    probe::PixelProbe,
    rescue::{Rescue, RescueCopy},
};
use crate::{
    Channel, Renderer,
    renderer::aspect,
    scene::{Loader, Scene},
};
use anyhow::Result;
pub use files::Question;
use glam::UVec2;
use strum::VariantArray;

#[derive(Default)]
pub struct State {
    /// `None` until the first scene arrives.
    pub document: Option<Document>,
    pub navigation: Navigation,
    pub study: Study,
    /// While the animation runs.
    pub playback: Option<playback::Playback>,
    pub probe: Option<PixelProbe>,
    /// Where a split view's second side starts, as a share of the width.
    pub split_at: f32,
    /// In pixels, or zero until the window has been laid out.
    pub picture_size: UVec2,
    pub messages: Messages,
    pub loading: Option<Loading>,
    pub question: Option<Question>,
    pub hides_panel: bool,
    pub shows_help: bool,
    pub wants_screenshot: bool,
    pub has_quit: bool,
    /// The file last asked for, which stepping goes on from even if it was a bad one.
    place_in_folder: std::path::PathBuf,
    /// What waits for the scene to be saved.
    departure: Option<files::Departure>,
    clustering: Clustering,
    rescue: Rescue,
    /// The edits of an earlier run, while they are being offered or read.
    left_behind: Option<(RescueCopy, Origin)>,
}

impl State {
    pub fn new(loader: Loader) -> Self {
        let mut state = Self { split_at: 0.5, ..Self::default() };
        state.load(Inputs::new(loader), Arrival::Fresh);
        state
    }

    pub fn title(&self) -> String {
        self.document.as_ref().map_or("burnish".into(), |document| {
            let mark = if document.is_edited() { "*" } else { "" };
            format!("{mark}{} - burnish", folder::name_of(document.inputs.main()))
        })
    }

    pub fn scene(&self) -> Option<&Scene> {
        self.document.as_ref().map(Document::scene)
    }

    /// Takes in what has finished in the background, and returns whether the window has something new to show.
    pub fn poll(&mut self, renderer: &mut Renderer) -> Result<bool> {
        self.keep_rescue_copy();
        // A scene is framed for the picture's shape, so it waits for the first layout.
        if let Some(loading) = self.loading.take_if(|loading| loading.is_finished() && self.picture_size != UVec2::ZERO)
        {
            let arrival = loading.arrival;
            match loading.finish().and_then(|document| self.adopt(document, arrival, renderer)) {
                Err(error) if self.document.is_none() => return Err(error),
                Err(error) => self.messages.fail(&error),
                Ok(()) => {}
            }
            return Ok(true);
        }
        let Some(document) = &mut self.document else { return Ok(false) };
        self.clustering.poll(renderer, document.scene())?;
        let has_changed = self.loading.is_none() && document.watch.has_changed();
        if has_changed {
            self.perform(Command::Reload);
        }
        Ok(has_changed)
    }

    /// Gives the scene to a renderer that has taken the place of another. Its warnings have been shown already.
    pub fn resupply(&mut self, renderer: &mut Renderer) -> Result<()> {
        self.clustering.build_again();
        self.scene().map_or(Ok(()), |scene| renderer.update(scene))?;
        renderer.take_warnings();
        Ok(())
    }

    fn load(&mut self, inputs: Inputs, arrival: Arrival) {
        if arrival == Arrival::Fresh {
            self.place_in_folder = inputs.main().into();
        }
        self.loading = Some(Loading::start(inputs, arrival));
    }

    fn adopt(&mut self, mut document: Document, arrival: Arrival, renderer: &mut Renderer) -> Result<()> {
        if let Some(earlier) = &self.document {
            document.succeed(earlier, arrival != Arrival::Fresh);
            if arrival != Arrival::Fresh && earlier.scene().time != earlier.saved().time {
                document.edit(|scene| scene.pose(earlier.scene().time));
            }
        }
        // A scene that is too much for the device is a bad file like any other.
        renderer.update(document.scene())?;
        let scene = document.scene();
        let aspect = aspect(self.picture_size);
        match arrival {
            Arrival::Fresh => self.navigation = Navigation::of(scene, aspect),
            Arrival::Turned => self.navigation.frame_all(scene, aspect),
            Arrival::Again => {}
        }
        self.messages.dismiss();
        self.messages.warn(scene.warnings.clone());
        // The edits that the last scene had have been saved or given up by now.
        if arrival == Arrival::Fresh {
            self.playback = None;
            self.rescue.discard();
            if let Some((copy, _)) = self.left_behind.take_if(|_| document.inputs.restored.is_some()) {
                self.rescue = Rescue::continuing(copy);
            }
        }
        self.document = Some(document);
        self.show(self.study.look);
        Ok(())
    }

    pub fn show(&mut self, look: Look) {
        self.study.look = look;
        if let (Look::Channel(Channel::Tangent | Channel::CoatTangent), Some(document)) = (look, &mut self.document) {
            document.add_tangents();
        }
    }

    pub fn perform(&mut self, command: Command) {
        let aspect = aspect(self.picture_size);
        match (command, self.document.as_ref()) {
            (Command::Quit, _) => self.depart(files::Departure::Quit),
            (Command::Open, _) => self.question = Some(Question::FileToOpen),
            (Command::TogglePanel, _) => self.hides_panel ^= true,
            (Command::ToggleHelp, _) => self.shows_help ^= true,
            (Command::TogglePlaying, _) => self.toggle_playing(),
            (Command::ToggleWireframe, _) => self.study.wireframe ^= true,
            (Command::ToggleSplit, _) => {
                self.study.split ^= true;
                if self.study.split && self.study.look == Look::Lit {
                    self.show(Look::Channel(Channel::Normal));
                }
            }
            (Command::StepChannel(step), _) => {
                let channels = Channel::VARIANTS.iter().map(|&channel| Look::Channel(channel));
                let looks = Vec::from_iter([Look::Lit].into_iter().chain(channels));
                let place = looks.iter().position(|&look| look == self.study.look).unwrap_or(0);
                self.show(looks[(place as isize + step).rem_euclid(looks.len() as isize) as usize]);
            }
            (Command::Dismiss, _) => {
                self.shows_help = false;
                self.messages.dismiss();
            }
            (Command::StepEdit(step), _) => {
                if !self.document.as_mut().is_some_and(|document| document.go_through_edits(step)) {
                    self.messages.note(format!("There is nothing to {}", if step < 0 { "undo" } else { "redo" }));
                }
            }
            (_, None) => {}
            (Command::FrameAll, Some(document)) => self.navigation.frame_all(document.scene(), aspect),
            (Command::ResetView, Some(document)) => self.navigation = Navigation::of(document.scene(), aspect),
            (Command::LookFrom(back), Some(document)) => self.navigation.look_from(back, document.scene(), aspect),
            (Command::ToggleProjection, Some(document)) => self.navigation.toggle_projection(document.scene()),
            (Command::ToggleUpAxis, Some(document)) => self.toggle_up_axis(document.inputs.clone()),
            (Command::Reload, Some(document)) => self.load(document.inputs.clone(), Arrival::Again),
            (Command::StepFile(step), Some(_)) => self.step_file(step),
            (Command::Save, Some(_)) => self.save(),
            (Command::SaveAs, Some(_)) => self.question = Some(Question::WhereToSave),
            (Command::Screenshot, Some(_)) => self.wants_screenshot = true,
        }
    }
}
