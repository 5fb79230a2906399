//! The real shaders on a real device, under validation, against answers known in advance.

mod albedo;
mod bench;
mod camera;
mod cli;
mod culling;
mod display;
mod environment;
mod gbuffer;
mod laws;
mod lighting;
mod many_lights;
mod models;
mod occlusion;
mod passes;
mod reference;
mod reflections;
mod sampling;
mod scale;
mod shadows;
mod stage;
mod subsurface;
mod support;
mod tangents;
mod temporal;
mod textures;
mod transparency;
