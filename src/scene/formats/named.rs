//! Materials on their own, with no model: found by name, and changed as `--set` would change them.

use anyhow::{Result, bail};

use super::{
    Loader,
    file::{self, Document},
    recipe::Recipe,
};
use crate::scene::data::{
    Material, Settings, UsageError,
    messages::{printable_error, suggestion},
    presets,
};

/// The material of faces that name none.
const DEFAULT: &str = "default";

impl Loader {
    /// The materials of these names, with the scene's `[render]` table. A name is looked for among the materials
    /// that the inputs use, then their `[materials]` tables, then the presets.
    #[doc(hidden)]
    pub fn materials(&self, names: &[String]) -> Result<(Vec<Material>, Settings)> {
        let used = if self.inputs.is_empty() { Vec::new() } else { self.info()?.materials };
        let used = Vec::from_iter(used.into_iter().map(|info| info.material));
        self.find_materials(names, &used).map_err(printable_error)
    }

    fn find_materials(&self, names: &[String], used: &[Material]) -> Result<(Vec<Material>, Settings)> {
        let sources = file::sources(self, &Default::default())?;
        let document = Document::merge(&sources)?;
        let description = document.describe()?;
        // With no inputs, the tables that are not the command line's are the showcase's.
        let tables = description.materials.iter().filter(|(_, edit)| edit.from_command_line || !self.inputs.is_empty());
        let tables = Vec::from_iter(tables);
        for (name, edit) in &tables {
            if edit.from_command_line && !names.iter().any(|wanted| wanted == *name) {
                bail!(UsageError(format!("--set changes nothing: the material `{name}` was not asked for")));
            }
        }

        let find = |name: &String| {
            if let Some(material) = used.iter().find(|material| material.name == *name) {
                return Ok(material.clone());
            }
            let edit = tables.iter().find(|(known, _)| *known == name).map(|(_, edit)| *edit);
            let mut recipe = match (edit, presets::preset(name)) {
                (Some(edit), _) if !edit.from_command_line => Recipe::default(),
                (_, Some(preset)) => preset.into(),
                _ if name == DEFAULT => Recipe::default(),
                _ => {
                    let mut known = Vec::from_iter(used.iter().map(|material| material.name.as_str()));
                    known.extend(tables.iter().map(|(name, _)| **name).filter(|known| known != name));
                    presets::names().chain([DEFAULT]).for_each(|preset| known.push(preset));
                    bail!(UsageError(format!("there is no material or preset `{name}`; {}", suggestion(name, known))));
                }
            };
            edit.inspect(|edit| edit.apply(&mut recipe));
            Ok(Material { name: name.clone(), ..recipe.material })
        };
        Ok((names.iter().map(find).collect::<Result<_>>()?, description.settings))
    }
}

impl Material {
    /// Applies `KEY=VALUE`s together, as the lines of a `[materials.NAME]` table: `ior=1.33` also sets
    /// `specular_color`. A preset is made to suit an object of `object_size`.
    #[doc(hidden)]
    pub fn edit(&mut self, assignments: &[String], object_size: f64) -> Result<()> {
        let mut recipe = Recipe::from(self.clone());
        file::material_edit(assignments).map_err(printable_error)?.apply(&mut recipe);
        *self = Self { name: std::mem::take(&mut self.name), ..recipe.for_object(object_size).material };
        Ok(())
    }

    /// Whether a `KEY=VALUE` is one for [`Self::edit`]. Every other key of a scene has a dot in it.
    #[doc(hidden)]
    pub fn takes(assignment: &str) -> bool {
        assignment.split('=').next().is_some_and(|key| !key.contains('.') && key.trim() != "maps")
    }
}
