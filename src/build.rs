//! The build script's shader compiler, in the program too, for reloading shaders.

mod compile;
mod inputs;
mod interface;
mod layout;
pub mod programs;
