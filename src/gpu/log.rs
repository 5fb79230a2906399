//! What the recorder notes about each pass.

/// A pass as it was recorded.
#[derive(Clone, Debug, Default)]
pub struct PassLog {
    /// That of its shader, and of its label in a debugger.
    pub name: &'static str,
    /// What it only reads.
    pub reads: Vec<Touched>,
    /// What it writes, and may also read.
    pub writes: Vec<Touched>,
    /// Hazards and changes of layout that had to be waited for.
    pub barriers: u32,
    /// Draws and dispatches.
    pub commands: u32,
    /// The draws that those commands make between them, each of a run of triangles.
    pub draws: u32,
}

/// An image or buffer that a pass used.
#[derive(Clone, Debug)]
pub struct Touched {
    pub name: String,
    /// Such as `1280x720 D32_SFLOAT`, or `buffer`.
    pub format: String,
    pub bytes: u64,
}

/// How long the device spent on a pass.
#[derive(Clone, Copy, Debug)]
pub struct PassTime {
    /// The number of frames that were ended before it.
    pub frame: u64,
    pub name: &'static str,
    pub ms: f64,
}
