//! Blurs the pictures of light, as far as their noise needs and their edges allow.

use super::{
    area::interleaved_rows,
    light_layers::{LightLayers, Measuring},
};
use crate::{
    gpu::{Image, Recorder},
    shaders::{self, DenoisePush, DenoiseStartPush, Layer},
};
use anyhow::Result;

/// One layer's two pictures, at some width of blur.
struct Blurred {
    direct: Image,
    indirect: Image,
    deviations: Image,
}

/// A layer is blurred over up to about this share of its side.
const WIDEST_BLUR: f32 = 1.0 / 8.0;

/// `pixel_angle` is how much the view turns from one pixel of the G-buffer to the next.
pub fn run(
    rec: &mut Recorder,
    measuring: Measuring,
    shadow_layer: Option<usize>,
    pixel_angle: f32,
) -> Result<LightLayers> {
    let Measuring { mut layers, scales, .. } = measuring;
    let format = layers.direct.spec().format;
    for (index, &Layer { size, first_row, stride }) in layers.all.iter().enumerate() {
        let has_split_sum = (shadow_layer != Some(index)).into();
        let threads = interleaved_rows(size.as_uvec2());
        let pixel_angle = pixel_angle * stride;
        let side = size.as_vec2().element_product().sqrt();
        let steps = ((WIDEST_BLUR * side).log2() - 1.0).round().max(2.0) as u32;
        let mut blurred = || -> Result<Blurred> {
            let mut image = |name| rec.image(name, format, size.as_uvec2());
            Ok(Blurred {
                direct: image("blurred_direct")?,
                indirect: image("blurred_indirect")?,
                deviations: image("deviations")?,
            })
        };
        let mut blurs = [blurred()?, blurred()?, blurred()?];

        let [fine, coarse, _] = &mut blurs;
        let shader = shaders::DenoiseStart {
            guides: &layers.guides,
            direct: &layers.direct,
            indirect: &layers.indirect,
            scales: &scales,
            fine_direct: &mut fine.direct,
            fine_indirect: &mut fine.indirect,
            coarse_direct: &mut coarse.direct,
            coarse_indirect: &mut coarse.indirect,
            deviations: &mut coarse.deviations,
        };
        rec.dispatch(
            threads,
            (),
            DenoiseStartPush {
                size,
                first_row,
                spacing: 1,
                pixel_angle,
                is_last: 0,
                has_split_sum,
                ..Default::default()
            },
            shader,
        )?;

        for step in 1..=steps {
            let [fine, coarse, coarser] = &mut blurs;
            let shader = shaders::Denoise {
                guides: &layers.guides,
                fine_direct: &fine.direct,
                fine_indirect: &fine.indirect,
                coarse_direct: &coarse.direct,
                coarse_indirect: &coarse.indirect,
                coarser_direct: &mut coarser.direct,
                coarser_indirect: &mut coarser.indirect,
                deviations: &coarse.deviations,
                wider_deviations: &mut coarser.deviations,
                earlier_direct: &layers.direct.clone(),
                earlier_indirect: &layers.indirect.clone(),
                direct: &mut layers.direct,
                indirect: &mut layers.indirect,
            };
            let push = DenoisePush {
                size,
                first_row,
                spacing: 1 << step,
                pixel_angle,
                is_last: (step == steps).into(),
                has_split_sum,
                ..Default::default()
            };
            rec.dispatch(threads, (), push, shader)?;
            blurs.rotate_left(1);
        }
    }
    Ok(layers)
}
