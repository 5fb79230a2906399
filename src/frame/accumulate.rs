//! Averages the jittered samples of one picture.

use super::{Output, View};
use crate::{
    gpu::{Format, Image, Recorder},
    shaders,
};
use anyhow::Result;

pub fn run(rec: &mut Recorder, view: &View, latest: Image) -> Result<Image> {
    if view.sample.count == 1 && view.output == Output::Display {
        return Ok(latest);
    }
    let mut mean = rec.image("mean", Format::R32G32B32A32_SFLOAT, view.size)?;
    let weight = 1.0 / (view.sample.index + 1) as f32;
    let push = shaders::AccumulatePush { size: view.size.as_ivec2(), weight, ..Default::default() };
    rec.dispatch(view.size.extend(1), (), push, shaders::Accumulate { latest: &latest, mean: &mut mean })?;
    Ok(mean)
}
