//! Automatic exposure. The factor that went into the light was only a guess, and a meter corrects it.

use super::{channel::Channel, radiance::Radiance, view::View};
use crate::{
    gpu::{Format, Image, Recorder},
    shaders,
};
use anyhow::Result;
use glam::{UVec2, UVec3};

/// One texel: the factor still to apply. It is 1 unless the exposure is automatic.
pub fn run(rec: &mut Recorder, view: &View, radiance: &mut Radiance) -> Result<Image> {
    let mut factor = rec.kept_image("metered", 0, Format::R32_SFLOAT, UVec2::ONE)?;
    if !view.tile.is_first() {
        return Ok(factor);
    }
    if view.plan.metered {
        let radiance = radiance.image(rec)?;
        rec.dispatch(UVec3::ONE, (), (), shaders::Exposure { radiance, factor: &mut factor })?;
    } else if view.channel == Some(Channel::Exposure) {
        rec.write_image(&mut factor, 0, &1f32.to_ne_bytes())?;
    }
    Ok(factor)
}
