//! The picture on its way through the frame: radiance until it is tone-mapped, and the display's codes after.

use crate::gpu::{Format, Image, Recorder};
use anyhow::Result;

/// Linear light. It is exposed, so that it neither overflows nor loses precision, and premultiplied by its coverage.
pub enum Radiance<'a> {
    Stored(Image),
    /// A pass that waits to learn who reads it. If that is only the tone curve, the pass applies it and writes the
    /// display itself, which saves storing every pixel and loading it again. Anything else gets true radiance.
    Pending(PendingPass<'a>),
}

pub type PendingPass<'a> = Box<dyn Fn(&mut Recorder, Destination) -> Result<Image> + 'a>;

/// What a pending pass is to write.
#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    Radiance,
    Display,
}

impl Radiance<'_> {
    /// Records the pending pass, if there is one.
    pub fn image(&mut self, rec: &mut Recorder) -> Result<&mut Image> {
        match self {
            Self::Stored(image) => Ok(image),
            Self::Pending(pass) => {
                *self = Self::Stored(pass(rec, Destination::Radiance)?);
                self.image(rec)
            }
        }
    }

    pub fn into_image(mut self, rec: &mut Recorder) -> Result<Image> {
        self.image(rec).cloned()
    }
}

/// Tone-mapped sRGB codes, with straight alpha.
pub struct Display(pub Image);

impl Display {
    /// The shaders encode sRGB themselves, as they must to dither.
    pub const FORMAT: Format = Format::R8G8B8A8_UNORM;
}

/// What a frame ends with.
pub enum Finished {
    Display(Display),
    /// Exposed radiance, or a channel's raw values, in 32-bit floats.
    Linear(Image),
}

impl Finished {
    pub fn image(&self) -> &Image {
        let (Self::Display(Display(image)) | Self::Linear(image)) = self;
        image
    }
}
