//! The real shaders on a real device, under validation, against answers known in advance.

mod albedo;
mod bench;
mod cli;
mod culling;
mod display;
mod gbuffer;
mod laws;
mod lighting;
mod many_lights;
mod models;
mod reference;
mod sampling;
mod scale;
mod support;
mod tangents;
mod textures;
