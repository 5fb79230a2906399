//! Decides the material of each part of each placed model, and numbers the different ones.

use std::collections::{BTreeMap, hash_map::Entry};

use anyhow::Result;
use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{
    file::{Description, MaterialFlag, NamedMaterial, Placement},
    files::Files,
    model::{Model, ModelPart, Placed, Shape},
    recipe::Recipe,
    staging,
};
use crate::scene::data::{
    Bounds, Instance, MapKey, Material,
    messages::{Warnings, suggestion},
    presets,
};

/// An instance for each placed shape of each placement, and the materials that they index.
pub fn instances(
    files: &Files,
    description: &Description,
    models: &[Model],
    model_of_placement: &[usize],
    warnings: &mut Warnings,
) -> Result<(Vec<Instance>, Vec<Recipe>)> {
    let mut assigner = Assigner { files, description, recipes: Vec::new(), alike: FxHashMap::default(), warnings };
    let mut assigned = FxHashMap::<_, Vec<usize>>::default();
    let mut instances = Vec::new();
    let first_meshes = staging::first_meshes(models);
    for (placement, &index) in description.placements.iter().zip(model_of_placement) {
        let model = &models[index];
        for Placed { shape, model_from_shape, .. } in &model.placed {
            let mesh = first_meshes[index] + shape;
            let materials = match assigned.entry((mesh, placement.material.map(|named| named.name), &placement.flags)) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(new) => {
                    new.insert(assigner.materials_of(model, &model.shapes[*shape], placement)?).clone()
                }
            };
            instances.push(Instance {
                mesh,
                world_from_model: placement.world_from_model * *model_from_shape,
                materials,
            });
        }
        assigner.check_names(model, placement)?;
    }
    let mut recipes = assigner.finish();
    fit_presets(&Vec::from_iter(models.iter().flat_map(|model| &model.shapes)), &mut instances, &mut recipes);
    Ok((instances, recipes))
}

/// Puts each preset's lengths in proportion to what wears it. Objects of about one size share a material: the first
/// one's size is doubled or halved until it is nearest to that of each other.
fn fit_presets(shapes: &[&Shape], instances: &mut [Instance], recipes: &mut Vec<Recipe>) {
    let is_relative = Vec::from_iter(recipes.iter().map(|recipe| !recipe.relative_lengths.is_empty()));
    let unfitted = if is_relative.contains(&true) { recipes.clone() } else { return };
    let mut part_bounds = FxHashMap::default();
    let mut first_sizes = FxHashMap::default();
    let mut fitted = FxHashMap::default();
    for instance in instances {
        let mut worn = BTreeMap::<usize, Bounds>::new();
        for (part, &material) in instance.materials.iter().enumerate().filter(|(_, material)| is_relative[**material]) {
            let parts =
                part_bounds.entry(instance.mesh).or_insert_with(|| shapes[instance.mesh].geometry.part_bounds());
            let bounds = worn.entry(material).or_default();
            *bounds = bounds.union(parts[part]);
        }
        for (material, bounds) in worn {
            let size = bounds.longest_side(&instance.world_from_model).max(1e-30);
            let first_size = *first_sizes.entry(material).or_insert_with(|| {
                recipes[material] = unfitted[material].for_object(size);
                fitted.insert((material, 0), material);
                size
            });
            let doublings = (size / first_size).log2().round();
            let index = *fitted.entry((material, doublings as i32)).or_insert_with(|| {
                recipes.push(unfitted[material].for_object(first_size * doublings.exp2()));
                recipes.len() - 1
            });
            instance.materials.iter_mut().filter(|own| **own == material).for_each(|own| *own = index);
        }
    }
}

struct Assigner<'a> {
    files: &'a Files,
    description: &'a Description<'a>,
    recipes: Vec<Recipe>,
    /// Thousands of files may each have a `Material` of their own, so more than the name narrows the search.
    alike: FxHashMap<(String, [u32; 3], Option<String>), Vec<usize>>,
    warnings: &'a mut Warnings,
}

impl Assigner<'_> {
    fn materials_of(&mut self, model: &Model, shape: &Shape, placement: &Placement) -> Result<Vec<usize>> {
        let mut material_of = |part: &ModelPart| {
            let of_part = placement.part_materials.iter().find(|named| Some(named.name) == part.replacement.as_deref());
            let named = of_part.copied().or(placement.material);
            let recipe = match named {
                Some(named) => self.named_recipe(model, named)?,
                None => self.own_recipe(model, shape, part),
            };
            Ok(self.number(named.map_or(&part.material, |named| named.name), recipe, &placement.flags))
        };
        shape.parts.iter().map(&mut material_of).collect()
    }

    /// A mistake in a name is one even if nothing would have worn it.
    fn check_names(&mut self, model: &Model, placement: &Placement) -> Result<()> {
        let mut named =
            placement.part_materials.iter().chain(placement.material.iter().filter(|_| model.shapes.is_empty()));
        named.try_for_each(|&named| self.named_recipe(model, named).map(drop))
    }

    fn named_recipe(&mut self, model: &Model, NamedMaterial { name, origin }: NamedMaterial) -> Result<Recipe> {
        let edit = self.description.materials.get(name);
        let in_library = model.definitions.iter().find(|definition| definition.name() == name);
        Ok(match (edit, in_library, presets::preset(name)) {
            // So `--material gold --set materials.gold.roughness=0.4` changes the preset.
            (_, _, Some(preset)) if edit.is_none_or(|edit| edit.from_command_line) => Recipe::of_preset(preset),
            (_, Some(definition), _) => definition.recipe(self.files, &model.path, self.warnings),
            (Some(_), ..) => Recipe::default(),
            (None, ..) => {
                let mut known = Vec::from_iter(self.description.materials.keys().copied());
                presets::names().for_each(|preset| known.push(preset));
                return Err(
                    origin.error(format!("there is no material or preset `{name}`; {}", suggestion(name, known)))
                );
            }
        })
    }

    fn own_recipe(&mut self, model: &Model, shape: &Shape, part: &ModelPart) -> Recipe {
        let has_colors = part.has_colors;
        let mut recipe = match part.definition {
            Some(definition) => model.definitions[definition].recipe(self.files, &model.path, self.warnings),
            None if has_colors => Material { base_color: Vec3::ONE, ..Material::default() }.into(),
            None => Recipe::default(),
        };
        recipe.material.vertex_colors = has_colors;
        // A scan that was exported without its texture coordinates still has its colours.
        if has_colors && !shape.geometry.has_uvs() {
            recipe.maps.retain(|map| map.key != MapKey::BaseColor || map.file.is_err());
        }
        if let (Some(message), None) = (&part.if_undefined, self.description.materials.get(part.material.as_str())) {
            self.warnings.add("undefined material", message.clone());
        }
        recipe
    }

    /// Applies the model's flags, and then the scene's table of that name, if there is one.
    fn number(&mut self, name: &str, mut recipe: Recipe, flags: &[MaterialFlag]) -> usize {
        for MaterialFlag { key, value } in flags {
            recipe.material.set(key, *value).expect("it is one of the flags");
        }
        if let Some(edit) = self.description.materials.get(name) {
            edit.apply(&mut recipe);
        }
        recipe.material.name = name.to_owned();
        let color = recipe.material.base_color.to_array().map(f32::to_bits);
        let first_map = recipe.maps.first().map(|map| map.origin.clone());
        let alike = self.alike.entry((name.to_owned(), color, first_map)).or_default();
        alike.iter().copied().find(|&index| self.recipes[index] == recipe).unwrap_or_else(|| {
            alike.push(self.recipes.len());
            self.recipes.push(recipe);
            self.recipes.len() - 1
        })
    }

    fn finish(self) -> Vec<Recipe> {
        for (name, edit) in &self.description.materials {
            if edit.from_command_line && self.recipes.iter().all(|recipe| recipe.material.name != *name) {
                let advice = suggestion(name, self.recipes.iter().map(|recipe| recipe.material.name.as_str()));
                self.warnings
                    .add("unused", format!("--set changes nothing: no model uses the material `{name}`; {advice}"));
            }
        }
        self.recipes
    }
}
