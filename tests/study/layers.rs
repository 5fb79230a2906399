//! The source is in layers: no two modules import each other, however many steps apart.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

/// Each module of one folder, with those of its siblings that it or its children import.
type Imports = BTreeMap<String, BTreeSet<String>>;

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// A module's own text, and its children's.
fn text_of(module: &Path, with_children: bool) -> String {
    let mut text = fs::read_to_string(module.with_extension("rs")).unwrap_or_default();
    for child in fs::read_dir(module).into_iter().flatten().flatten().filter(|_| with_children) {
        if child.path().is_file() && child.file_name() != "tests.rs" {
            text += &text_of(&child.path().with_extension(""), true);
        }
    }
    text
}

/// The first step of each path that a `use` statement leads to after `prefix`.
fn first_steps(text: &str, prefix: &str) -> BTreeSet<String> {
    let mut steps = BTreeSet::new();
    for statement in text.split(&format!("use {prefix}")).skip(1) {
        let tree = statement.split_once(';').unwrap().0.trim_start_matches('{');
        let mut depth = 0;
        let starts_an_item = |letter: char| {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            letter == ',' && depth == 0
        };
        let first_step = |item: &str| item.trim().split([':', '}']).next().unwrap().to_owned();
        steps.extend(tree.split(starts_an_item).map(first_step));
    }
    steps
}

fn imports_among(folder: &str) -> Imports {
    let mut imports = Imports::new();
    for entry in fs::read_dir(source().join(folder)).unwrap().flatten().filter(|entry| entry.path().is_file()) {
        let module = entry.path().with_extension("");
        let path = Path::new("crate").join(folder).join("").display().to_string().replace(['/', '\\'], "::");
        let mut steps = first_steps(&text_of(&module, true), &path);
        steps.extend(first_steps(&text_of(&module, false), "super::"));
        let name = module.file_name().unwrap().to_str().unwrap().to_owned();
        steps.remove(&name);
        imports.insert(name, steps);
    }
    imports
}

/// What is left once every module that imports none of the others has been taken away, again and again.
fn in_cycles(mut imports: Imports) -> Vec<String> {
    loop {
        let left = BTreeSet::from_iter(imports.keys().cloned());
        imports.retain(|_, imported| !imported.is_disjoint(&left));
        if imports.len() == left.len() {
            return left.into_iter().collect();
        }
    }
}

#[test]
fn no_modules_import_each_other() {
    for folder in ["", "scene", "scene/data", "scene/formats", "gpu_scene", "frame", "renderer"] {
        let imports = imports_among(folder);
        assert!(imports.values().any(|imported| !imported.is_empty()), "no import was found in `{folder}`");
        assert_eq!(in_cycles(imports), [""; 0], "in `{folder}`");
    }
}

#[test]
fn a_cycle_is_found() {
    let imports = |name: &str, text: &str| (name.to_owned(), first_steps(text, "super::"));
    let modules = [imports("a", "use super::{c, b::{X, Y}};"), imports("b", "use super::a::Z;"), imports("c", "")];
    assert_eq!(in_cycles(modules.into()), ["a", "b"]);
}

#[test]
fn the_viewer_draws_through_the_renderer() {
    let imported = &imports_among("")["viewer"];
    assert!(imported.contains("renderer") && !imported.contains("frame") && !imported.contains("gpu_scene"));
}
