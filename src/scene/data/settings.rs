//! The `[render]` table of a scene file.

use serde::Serialize;

use super::{
    choices::{Background, Exposure, Ground, Method, Shading, ToneMap},
    keys::{ANY, FRACTION, Field, KELVIN, Key, Keyed, NOT_NEGATIVE, POSITIVE, first, keyed},
};

keyed! {
    /// Serialises to the keys and values that a scene file uses.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize)]
    pub struct Settings {
        /// Of a still picture.
        method: Method = Method::Hybrid, Method;
        /// The BRDF.
        shading: Shading = Shading::Pbr, Shading;
        /// The display's curve.
        tone_map: ToneMap = ToneMap::PbrNeutral, ToneMap;
        /// Applied before that curve.
        exposure: Exposure = Exposure::Stops(0.0), Exposure, -64.0..=64.0, -6.0..=6.0;
        /// Kelvin.
        white_balance: f32 = 6504.0, Number, KELVIN, 2000.0..=12_000.0;
        /// What shows behind the models.
        background: Background = Background::Environment, Background, NOT_NEGATIVE;
        /// From 0 to 1. It blurs the environment where it shows, and not its light.
        background_blur: f32 = 0.0, Number, FRACTION;
        /// When there is a ground that shows only by its shadows.
        ground: Ground = Ground::Studio, Ground;
        /// False turns off every light's.
        shadows: bool = true, Flag;
        /// Whether nearby surfaces hide ambient and environment light.
        ambient_occlusion: bool = true, Flag;
        /// Whether glossy surfaces reflect what is in the picture.
        reflections: bool = true, Flag;
        /// Whether a picture averages several samples by default.
        anti_aliasing: bool = true, Flag;
        /// False leaves out faces that point away.
        back_faces: bool = true, Flag;
        /// False turns off culling and simplified meshes, to check against.
        optimize: bool = true, Flag;
        /// The lens's diameter, as a share of the distance that is in focus. At 0 everything is sharp.
        aperture: f32 = 0.0, Number, FRACTION, 0.0..=0.1;
        /// The distance that is in focus, as a multiple of that of the camera's target.
        focus: f32 = 1.0, Number, POSITIVE, 0.25..=2.0;
        /// The share of the light that the lens spreads as a glow.
        bloom: f32 = 0.0, Number, NOT_NEGATIVE, FRACTION;
        /// At 1, the red picture is 1% larger than the green.
        chromatic_aberration: f32 = 0.0, Number, NOT_NEGATIVE, FRACTION;
    }
}
