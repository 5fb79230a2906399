//! Dropping files on the window, as a file manager does: by the XDND protocol, version 5.

use crate::{desktop::Desktop, viewing_tiles};
use std::cell::OnceCell;
use x11rb::{
    CURRENT_TIME,
    connection::Connection,
    protocol::{
        Event,
        xproto::{
            ClientMessageEvent, ConnectionExt, EventMask, PropMode, SELECTION_NOTIFY_EVENT, SelectionNotifyEvent,
            WindowClass,
        },
    },
    wrapper::ConnectionExt as _,
};

fn drop_files(desktop: &mut Desktop, names: &[&str]) {
    let (server, screen) = x11rb::connect(Some(&desktop.display)).unwrap();
    let atom = |name: &str| server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let source = server.generate_id().unwrap();
    let viewer = desktop.window.parse().unwrap();
    let root = server.setup().roots[screen].root;
    server.create_window(0, source, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default()).unwrap();
    server.set_selection_owner(source, atom("XdndSelection"), CURRENT_TIME).unwrap();
    let tell = |kind: &str, [a, b, c, d]: [u32; 4]| {
        let message = ClientMessageEvent::new(32, viewer, atom(kind), [source, a, b, c, d]);
        server.send_event(false, viewer, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    };
    tell("XdndEnter", [5 << 24, atom("text/uri-list"), 0, 0]);
    tell("XdndPosition", [0, 100 << 16 | 100, CURRENT_TIME, atom("XdndActionCopy")]);

    let asked = OnceCell::new();
    desktop.wait_for("its request for the names", |_| match server.poll_for_event().unwrap() {
        Some(Event::SelectionRequest(request)) => asked.set(request).is_ok(),
        _ => false,
    });
    let asked = asked.into_inner().unwrap();
    let uri = |name: &&str| format!("file://{}\r\n", desktop.path(name).display()).replace(' ', "%20");
    let list = String::from_iter(names.iter().map(uri));
    let requestor = asked.requestor;
    let property = asked.property;
    server.change_property8(PropMode::REPLACE, requestor, property, asked.target, list.as_bytes()).unwrap();
    let response_type = SELECTION_NOTIFY_EVENT;
    let time = asked.time;
    let selection = asked.selection;
    let target = asked.target;
    let answer = SelectionNotifyEvent { response_type, sequence: 0, time, requestor, selection, target, property };
    server.send_event(false, requestor, EventMask::NO_EVENT, answer).unwrap();
    tell("XdndDrop", [0, CURRENT_TIME, 0, 0]);
    let finished = atom("XdndFinished");
    let is_last = |event| matches!(event, Event::ClientMessage(message) if message.type_ == finished);
    desktop.wait_for("the end of the drop", |_| server.poll_for_event().unwrap().is_some_and(is_last));
}

#[test]
fn a_model_and_an_environment_dropped_together_make_one_scene() {
    let mut desktop = viewing_tiles();
    desktop.write("other tiles.obj", crate::MODEL);
    image::Rgb32FImage::from_pixel(16, 8, [0.2, 0.5, 0.9].into()).save(desktop.path("sky.hdr")).unwrap();
    drop_files(&mut desktop, &["other tiles.obj", "sky.hdr"]);
    desktop.wait_for_title("other tiles.obj");
    desktop.press("Escape");
    desktop.wait_for_picture("tiles.obj sky.hdr");
    desktop.quit_with("ctrl+q");
}
