//! The most that will be loaded. Past these comes a refusal, before the memory is spent.

pub const MODEL_BYTES: u64 = 16 << 30;
/// Of one OBJ statement, with its continuation lines.
pub const STATEMENT_BYTES: usize = 64 << 20;
/// Of a scene file or a material library.
pub const TEXT_BYTES: u64 = 256 << 20;
/// In one model file.
pub const TRIANGLES: usize = 100_000_000;
/// In one model file. For OBJ it is `v`, `vt` and `vn` statements together.
pub const VERTICES: usize = 500_000_000;
/// In one model file.
pub const POINTS: usize = 50_000_000;
pub const LINES: usize = 10_000_000;
pub const INSTANCES: usize = 10_000_000;
/// Beyond this, areas overflow `f32`.
pub const COORDINATE: f64 = 1e15;
/// Of all that one load takes out of zip and gzip files.
pub const UNPACKED_BYTES: u64 = 4 << 30;
/// One such file may unpack to this many times its size, or to `UNPACKED_BYTES_OF_ANY_FILE` if that is more.
pub const UNPACKED_RATIO: u64 = 100;
pub const UNPACKED_BYTES_OF_ANY_FILE: u64 = 256 << 20;
pub const ARCHIVED_FILES: usize = 65_535;
pub const IMAGE_SIDE: u32 = 32_768;
pub const IMAGE_PIXELS: u64 = 1 << 28;
pub const LIGHTS: usize = 1 << 20;
/// Lights after these cast no shadows, with a warning.
pub const SHADOWED_LIGHTS: usize = 128;
