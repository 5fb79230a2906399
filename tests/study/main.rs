//! The commands for study, and the examples in the docs.

mod docs;
mod graph;
mod layers;
mod lobe;
mod render;
#[allow(dead_code, reason = "the renderer's own tests use the rest")]
#[path = "../render/support.rs"]
mod support;
