//! What the recorder notes about each pass.

/// A pass as it was recorded.
#[derive(Clone, Debug, Default)]
pub struct PassLog {
    pub name: &'static str,
    pub reads: Vec<Touched>,
    pub writes: Vec<Touched>,
    /// Hazards and changes of layout that had to be waited for.
    pub barriers: u32,
    /// Draws and dispatches.
    pub commands: u32,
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
