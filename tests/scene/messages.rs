//! Errors that must lead to the remedy.

use crate::support::*;

fn message(toml: &str, sets: &[&str]) -> String {
    match Folder::new().scene(toml, sets).load() {
        Ok(scene) => scene.warnings.concat(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn only_a_likely_misspelling_is_suggested() {
    assert_mentions(&message("camera.azimut = 1", &[]), &["did you mean `azimuth`"]);
    assert_mentions(&message("lights = [{ type = 'ambeint' }]", &[]), &["did you mean `ambient`"]);
    for (toml, valid) in [("camera.aperture = 1", "fov"), ("lights = [{ type = 'area' }]", "spot")] {
        let message = message(toml, &[]);
        assert!(!message.contains("did you mean") && message.contains(valid), "{message}");
    }
}

#[test]
fn a_bad_colour_shows_how_to_write_one() {
    assert_mentions(&message("", &["render.background=white"]), &["#", "["]);
}

#[test]
fn a_model_in_another_format_is_called_by_its_name() {
    let folder = Folder::new();
    folder.write("a.fbx", b"Kaydara FBX Binary  \0");
    let message = error_of(&folder.scene("models = [{ path = 'a.fbx' }]", &[])).to_string();
    assert!(message.contains("FBX format") && !message.contains("damaged"), "{message}");
}

#[test]
fn too_many_lights_are_refused_before_any_is_read() {
    // Reading them would stop at the first one's type.
    let count = (1 << 20) + 1;
    for toml in ["[[lights]]\ntype = 1\n".repeat(count), format!("lights = [{}]", "{ type = 1 },".repeat(count))] {
        assert_mentions(&message(&toml, &[]), &["1048577 lights", "limit"]);
    }
}
