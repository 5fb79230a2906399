//! Editing a copy of the shaders while the viewer runs.

use crate::{desktop::Desktop, shows_an_error};

#[test]
fn a_saved_shader_shows_and_a_bad_one_leaves_the_last_good_one_up() {
    const FILE: &str = "shaders/overlay.frag";
    let mut desktop = crate::desktop();
    assert!(
        desktop
            .command("cp")
            .args(["-r", concat!(env!("CARGO_MANIFEST_DIR"), "/shaders"), "."])
            .status()
            .unwrap()
            .success()
    );
    desktop.open("tiles.toml");
    let source = desktop.read(FILE);
    let is_magenta = |desktop: &Desktop| desktop.screen()[(0, 0)].0 == [255, 0, 255];
    desktop.write(FILE, &source.replace("picture.rgb", "vec3(1.0, 0.0, 1.0)"));
    desktop.wait_for("the edit", is_magenta);

    for (old, new, message) in [("picture.rgb", "nonsense", "overlay.frag:"), ("IS_STRETCHED", "IS_SMALL", "is_small")]
    {
        desktop.write(FILE, &source.replace(old, new));
        desktop.wait_for(message, |desktop| desktop.stderr().contains(message) && shows_an_error(desktop));
        assert!(is_magenta(&desktop));
    }
    desktop.write(FILE, &source);
    desktop.wait_for_picture("tiles.toml");
    desktop.quit_with("ctrl+q");
}
