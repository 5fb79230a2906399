//! The interface of every program in `shaders/`, with its constants and structs, as `build.rs` generated it.

// A shader may declare more than Rust has a use for.
#![allow(dead_code, unused_variables, clippy::useless_conversion)]

use crate::gpu::{Attribute, Buffer, Image, Program, Resource, Shader, Slot, SlotKind, Stage, StageKind};

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
