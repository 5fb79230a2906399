//! The emitting triangles, listed so that a shader can choose one by its power.

use super::{geometry::Geometry, materials::Materials};
use crate::{
    gpu::{Buffer, Recorder},
    scene::Instance,
    shaders::Emitter,
};
use anyhow::Result;
use glam::DVec3;

/// So many emitters are easily met by chance, and a float couldn't tell their shares apart. They aren't listed.
const MOST_EMITTERS: usize = 1 << 20;

pub struct Emitters {
    pub buffer: Buffer<Emitter>,
    pub count: u32,
    /// The sum of their areas times their mean radiance, before any map.
    pub power: f64,
}

impl Emitters {
    pub fn new(rec: &mut Recorder, geometry: &Geometry, materials: &Materials, instances: &[Instance]) -> Result<Self> {
        let mut emitters = Vec::new();
        let mut sums = Vec::new();
        let mut power = 0.0;
        for (number, instance) in (0..).zip(instances) {
            let mesh = &geometry.sources[instance.mesh];
            for (part, &material) in mesh.parts.iter().zip(&instance.materials) {
                let material = &materials.sources[material];
                let radiance =
                    if material.unlit { 0.0 } else { f64::from(material.emission_color.element_sum()) / 3.0 };
                let triangles = if radiance > 0.0 { mesh.indices_of(part).as_chunks::<3>().0 } else { &[] };
                for (triangle, vertices) in (part.indices.start / 3..).zip(triangles) {
                    let placed =
                        |vertex: u32| instance.world_from_model.matrix3 * DVec3::from(mesh.positions[vertex as usize]);
                    let [a, b, c] = vertices.map(placed);
                    power += radiance * (b - a).cross(c - a).length() / 2.0;
                    if emitters.len() <= MOST_EMITTERS {
                        emitters.push(Emitter { instance: number, triangle, share_up_to: 0.0 });
                        sums.push(power);
                    }
                }
            }
        }
        if emitters.len() > MOST_EMITTERS || power == 0.0 {
            emitters.clear();
        }
        for (emitter, sum) in emitters.iter_mut().zip(sums) {
            emitter.share_up_to = (sum / power) as f32;
        }
        Ok(Self { buffer: rec.create_buffer("emitters", &emitters)?, count: emitters.len() as u32, power })
    }
}
