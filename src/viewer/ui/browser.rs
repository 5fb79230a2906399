//! Choosing a file to open or a name to save under, inside the window.

use super::{dialogs, theme};
use crate::{
    scene::{builtin, printable},
    viewer::{
        folder,
        state::{Question, State},
    },
};
use egui::{
    Align, Frame, Key, Layout, RichText, ScrollArea, TextEdit, Ui,
    text::{CCursor, CCursorRange},
};
use std::path::{Path, PathBuf};

pub struct Browser {
    pub question: Question,
    folder: PathBuf,
    /// Each with whether it is a folder; or why there are none.
    entries: Result<Vec<(PathBuf, bool)>, String>,
    /// A name in `folder`, or any path.
    typed: String,
}

impl Browser {
    pub fn new(question: Question, state: &State) -> Self {
        let document = state.document.as_ref();
        let suggestion = document.filter(|_| question == Question::WhereToSave).map(|it| format!("{}.toml", it.stem()));
        let mut browser =
            Self { question, folder: PathBuf::new(), entries: Ok(Vec::new()), typed: suggestion.unwrap_or_default() };
        browser.enter(&folder::containing(document.map_or(builtin::DEFAULT.as_ref(), |it| it.inputs.main())));
        browser
    }

    fn is_saving(&self) -> bool {
        self.question == Question::WhereToSave
    }

    fn enter(&mut self, folder: &Path) {
        self.folder = folder.canonicalize().unwrap_or_else(|_| folder.into());
        self.entries = folder::list(&self.folder).map_err(|error| format!("This folder can't be read: {error}"));
        let is_saving = self.is_saving();
        if let Ok(entries) = &mut self.entries {
            entries.retain(|(path, is_folder)| *is_folder || !is_saving || folder::is_scene_file(path));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, state: &mut State) {
        let (title, verb) = if self.is_saving() { ("Save the scene", "Save") } else { ("Open", "Open") };
        ui.heading(title);
        ui.horizontal(|ui| {
            if ui.button("Up").clicked() {
                self.enter(&self.folder.join(".."));
            }
            ui.add(egui::Label::new(RichText::new(printable(&self.folder.display().to_string())).weak()).truncate());
        });
        let list = Frame::new().fill(theme::BACKDROP).corner_radius(4.0).inner_margin(4.0);
        let mut chosen = list.show(ui, |ui| self.list(ui)).inner;
        if !self.is_saving() {
            ui.horizontal_wrapped(|ui| {
                ui.weak("Built in:");
                chosen = builtin::names()
                    .filter(|name| ui.button(*name).clicked())
                    .last()
                    .map(PathBuf::from)
                    .or(chosen.take());
            });
        }
        self.name_field(ui);

        match dialogs::buttons(ui, &[(verb, Key::Enter), ("Cancel", Key::Escape)]) {
            Some(Key::Escape) => state.cancel(),
            Some(_) if !self.typed.trim().is_empty() => {
                let path = self.typed_path();
                if path.is_dir() {
                    self.typed.clear();
                }
                chosen = Some(path);
            }
            _ => {}
        }
        match chosen {
            Some(path) if path.is_absolute() && path.is_dir() => self.enter(&path),
            Some(path) if self.is_saving() => state.save_as(path),
            Some(path) => state.open(vec![path]),
            None => {}
        }
    }

    /// Returns the folder that was clicked, or the file if it is one to open.
    fn list(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let height = (ui.ctx().content_rect().height() - 240.0).clamp(40.0, 300.0);
        let is_saving = self.is_saving();
        ui.set_min_size(egui::vec2(ui.available_width(), height));
        let entries = self.entries.as_ref().map_err(|message| ui.colored_label(theme::ERROR, message)).ok()?;
        let mut chosen = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        let scroll = ScrollArea::vertical().id_salt(&self.folder).max_height(height).auto_shrink(false);
        scroll.show_rows(ui, ui.spacing().interact_size.y, entries.len(), |ui, visible| {
            ui.with_layout(Layout::top_down_justified(Align::LEFT), |ui| {
                for (path, is_folder) in &entries[visible] {
                    let name = folder::name_of(path);
                    let text = if *is_folder {
                        RichText::new(format!("{name}/")).color(theme::ACCENT)
                    } else {
                        (&name).into()
                    };
                    if ui.add(egui::Button::selectable(name == self.typed, text).truncate()).clicked() {
                        if is_saving && !is_folder { self.typed = name } else { chosen = Some(path.clone()) }
                    }
                }
            });
        });
        chosen
    }

    /// It always has the keyboard. On getting it, its text is selected, so that typing replaces a suggestion.
    fn name_field(&mut self, ui: &mut Ui) {
        let field = TextEdit::singleline(&mut self.typed).hint_text("A name or a path").desired_width(f32::INFINITY);
        let mut output = field.return_key(None).margin(egui::Margin::symmetric(6, 4)).show(ui);
        if !output.response.has_focus() {
            output.response.request_focus();
            let all = CCursorRange::two(CCursor::new(0), CCursor::new(self.typed.chars().count()));
            output.state.cursor.set_char_range(Some(all));
            output.state.store(ui.ctx(), output.response.id);
        }
    }

    fn typed_path(&self) -> PathBuf {
        let typed = self.typed.trim();
        match typed.strip_prefix("~/").zip(std::env::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None if !self.is_saving() && builtin::names().any(|name| name == typed) => typed.into(),
            None => self.folder.join(typed),
        }
    }
}
