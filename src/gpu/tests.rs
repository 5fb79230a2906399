//! Validation must find a missing barrier, or its silence in the other tests would mean nothing.

use super::{device::lock, hazard::History, *};
use crate::shaders;
use anyhow::Result;
use glam::{UVec2, UVec3};

fn recorder() -> Result<Recorder> {
    Recorder::new(Gpu::new(&GpuOptions { device: None, validate: true })?.into())
}

/// `work` passes as it is, and fails when it forgets a write.
fn assert_found(work: impl Fn(bool) -> Result<()>) {
    work(false).unwrap();
    let error = work(true).unwrap_err().to_string();
    assert!(error.replace('-', "_").contains("_AFTER_WRITE"), "{error}");
}

#[test]
fn validation_finds_a_hazard_after_a_shader() {
    assert_found(|forget| {
        let mut rec = recorder()?;
        let queries = rec.upload("queries", &[shaders::BrdfQuery::default()])?;
        let mut answers = rec.buffer("answers", 1)?;
        rec.dispatch(UVec3::ONE, (), (), shaders::BrdfProbe { queries: &queries, answers: &mut answers })?;
        if forget {
            *lock(&answers.span.memory.history) = History::default();
        }
        rec.read_buffer(&answers).map(drop)
    });
}

#[test]
#[ignore = "Debian 12's layer overlooks attachments; .ci/run has a current one"]
fn validation_finds_a_hazard_after_an_attachment() {
    assert_found(|forget| {
        let mut rec = recorder()?;
        let mut target = rec.image("target", Format::R8G8B8A8_UNORM, UVec2::ONE)?;
        let indices = rec.upload("indices", &[0u32; 4])?;
        let position = &indices.cast::<[u32; 4]>().per_vertex(Format::R32G32B32A32_SFLOAT, 0);
        let placement = shaders::PlacementInput { position, view_x: position, view_y: position, view_z: position };
        let targets = Targets { colors: vec![target.attached(Load::Clear)], depth: None };
        drop(rec.render("clear", targets, &indices, None, shaders::Wireframe { placement })?);
        if forget {
            *lock(&target.memory.history) = History::default();
        }
        rec.read_image::<[u8; 4]>(&target).map(drop)
    });
}
