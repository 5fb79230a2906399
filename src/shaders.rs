//! The interface of every program in `shaders/`, with its constants and structs, as `build.rs` generated it.

// A shader may declare more than Rust has a use for.
#![allow(dead_code, unused_variables, clippy::useless_conversion)]

use crate::gpu::{
    Attribute, Buffer, Constant, Image, Program, Resource, Sampler, Shader, Slot, SlotKind, Stage, StageKind, Structure,
};

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

pub fn shading_index(shading: crate::scene::Shading) -> u32 {
    use crate::scene::Shading;
    match shading {
        Shading::Pbr => SHADING_PBR,
        Shading::Lambert => SHADING_LAMBERT,
        Shading::Phong => SHADING_PHONG,
        Shading::BlinnPhong => SHADING_BLINN_PHONG,
        Shading::CookTorrance => SHADING_COOK_TORRANCE,
        Shading::Ward => SHADING_WARD,
        Shading::OrenNayar => SHADING_OREN_NAYAR,
        Shading::Karis => SHADING_KARIS,
        Shading::Wolfram => SHADING_WOLFRAM,
        Shading::HanrahanKrueger => SHADING_HANRAHAN_KRUEGER,
    }
}
