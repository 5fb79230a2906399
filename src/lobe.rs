//! The BRDFs as numbers, from the shaders that light the picture.

use crate::{
    renderer::Renderer,
    scene::{Material, Shading},
    shaders::{self, BrdfQuery},
};
use anyhow::Result;
use glam::{UVec3, Vec2, Vec3};

pub use crate::shaders::{BrdfAnswer as Terms, SamplingAnswer, SamplingQuery};

/// Few enough for any device's largest buffer.
const QUERIES_PER_DISPATCH: usize = 1 << 18;

/// A BRDF at one pair of directions, which have x along the mesh's tangent and z along the normal.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    /// Its maps are left out.
    pub material: &'a Material,
    /// The model to evaluate.
    pub shading: Shading,
    /// To the light.
    pub l: Vec3,
    /// To the viewer.
    pub v: Vec3,
}

/// The value of the BRDF for each query, and the terms that it is made of.
pub fn evaluate(renderer: &mut Renderer, queries: &[Query]) -> Result<Vec<Terms>> {
    let rec = renderer.recorder();
    let mut all = Vec::new();
    for some in queries.chunks(QUERIES_PER_DISPATCH) {
        let record = |query: &Query| BrdfQuery {
            material: query.material.into(),
            l: query.l.normalize(),
            v: query.v.normalize(),
            shading: shaders::shading_index(query.shading),
            turn: Vec2::from_angle(query.material.anisotropy_angle.to_radians()),
            coat_turn: Vec2::from_angle(query.material.coat_anisotropy_angle.to_radians()),
            ..Default::default()
        };
        let queries = rec.upload("queries", &some.iter().map(record).collect::<Vec<_>>())?;
        let mut answers = rec.buffer("answers", some.len())?;
        let shader = shaders::BrdfProbe { queries: &queries, answers: &mut answers };
        rec.dispatch(UVec3::new(some.len() as u32, 1, 1), (), (), shader)?;
        all.extend(rec.read_buffer(&answers)?);
    }
    Ok(all)
}

/// Draws a direction for each query as a path would, and finds the density of the query's own. The directions are in
/// the frame of the base's turned tangent.
pub fn sample(
    renderer: &mut Renderer,
    material: &Material,
    v: Vec3,
    queries: &[SamplingQuery],
) -> Result<Vec<SamplingAnswer>> {
    let rec = renderer.recorder();
    let coat_tangent = Vec2::from_angle((material.coat_anisotropy_angle - material.anisotropy_angle).to_radians());
    let mut answers = rec.buffer("answers", queries.len())?;
    let shader = shaders::SamplingProbe {
        material: &rec.upload("material", &[material.into()])?,
        queries: &rec.upload("queries", queries)?,
        answers: &mut answers,
    };
    let push = shaders::SamplingProbePush { v, coat_tangent, ..Default::default() };
    rec.dispatch(UVec3::new(queries.len() as u32, 1, 1), (), push, shader)?;
    rec.read_buffer(&answers)
}
