//! Unsaved edits outlive a viewer, however it ends.

use crate::{SCENE, desktop::Desktop, make_right_tile_metal, save, viewing_tiles};
use nix::sys::signal::Signal;
use x11rb::{connection::Connection, protocol::xproto::ConnectionExt};

fn with_an_edit() -> Desktop {
    let mut desktop = viewing_tiles();
    make_right_tile_metal(&desktop);
    desktop.wait_for("the rescue copy", |desktop| desktop.rescue_copies().concat().contains("metallic = 1"));
    desktop
}

fn restart(desktop: &mut Desktop) {
    desktop.open("tiles.toml");
    desktop.wait_for("the offer", |desktop| desktop.stderr().contains("were rescued"));
}

#[track_caller]
fn assert_restores(mut desktop: Desktop) {
    assert_eq!(desktop.read("tiles.toml"), SCENE);
    restart(&mut desktop);
    desktop.press("Return");
    desktop.wait_for_title("*tiles.toml");
    desktop.wait_for_picture("tiles.toml --set materials.right.metallic=1");
    save(&mut desktop);
    assert_eq!(desktop.read("tiles.toml"), SCENE.replace("metallic = 0", "metallic = 1"));
    desktop.quit_with("ctrl+q");
    assert_eq!(desktop.rescue_copies(), [""; 0]);
}

#[test]
fn edits_are_offered_after_a_signal() {
    for signal in [Signal::SIGTERM, Signal::SIGHUP, Signal::SIGINT, Signal::SIGKILL] {
        let mut desktop = with_an_edit();
        desktop.signal(signal);
        desktop.wait_for_exit();
        assert_restores(desktop);
    }
}

#[track_caller]
fn assert_fails_without_panic(desktop: &mut Desktop) {
    let status = desktop.wait_for_exit();
    assert!(status.code() == Some(1) && !desktop.stderr().contains("panic"), "{status}\n{}", desktop.stderr());
}

#[test]
fn edits_are_offered_after_the_display_goes_away() {
    let mut desktop = with_an_edit();
    desktop.xdotool("mousemove 100 100 mousedown 1 mousemove 100 101 mousemove 100 100");
    desktop.replace_server();
    assert_fails_without_panic(&mut desktop);
    restart(&mut desktop);
}

#[test]
fn edits_are_offered_after_the_window_is_destroyed_in_mid_frame() {
    let mut desktop = with_an_edit();
    let (connection, _) = x11rb::connect(Some(&desktop.display)).unwrap();
    desktop.xdotool("windowsize WINDOW 1200 800");
    connection.destroy_window(desktop.window.parse().unwrap()).unwrap().check().unwrap();
    connection.flush().unwrap();
    assert_fails_without_panic(&mut desktop);
    assert_restores(desktop);
}

#[test]
fn an_offer_stands_until_it_is_taken_or_discarded() {
    let mut desktop = with_an_edit();
    desktop.signal(Signal::SIGKILL);
    desktop.wait_for_exit();
    restart(&mut desktop);
    desktop.quit_with("Escape ctrl+q");
    restart(&mut desktop);
    desktop.quit_with("d ctrl+q");
    assert_eq!(desktop.rescue_copies(), [""; 0]);
}

#[test]
fn edits_that_are_undone_leave_nothing_to_offer() {
    let mut desktop = with_an_edit();
    desktop.press("ctrl+z");
    desktop.wait_for("the copy to go", |desktop| desktop.rescue_copies().is_empty());
    desktop.quit_with("ctrl+q");
}
