//! A program may build a scene of its own. These checks keep an index that leads nowhere from reaching the device.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::{Mesh, Patch, Scene, Texture};

impl Mesh {
    pub(crate) fn check_all(meshes: &[Arc<Self>]) -> Result<()> {
        (0..)
            .zip(meshes)
            .try_for_each(|(index, mesh)| mesh.check().with_context(|| format!("mesh {index} can't be drawn")))
    }

    fn check(&self) -> Result<()> {
        let count = self.positions.len();
        ensure!(self.normals.len() == count, "it has {count} positions and {} normals", self.normals.len());
        let lengths = [
            ("uvs", self.uvs.len()),
            ("second_uvs", self.second_uvs.len()),
            ("colors", self.colors.len()),
            ("tangents", self.tangents.len()),
            ("radii", self.radii.len()),
            ("sources", self.sources.len()),
        ];
        for (name, len) in lengths {
            ensure!(len == 0 || len == count, "it has {count} positions and {len} {name}");
        }
        ensure!(
            self.indices.par_iter().all(|&index| (index as usize) < count),
            "an index is past its {count} vertices"
        );
        for part in &self.parts {
            let indices = self.indices.get(part.indices.start as usize..part.indices.end as usize);
            ensure!(indices.is_some_and(|run| run.len() % 3 == 0), "{:?} is no run of its triangles", part.indices);
        }
        for Patch { part, vertices } in &self.patches {
            let is_short = (1..=Patch::MOST_POINTS).contains(&vertices.len());
            let is_known = *part < self.parts.len() && vertices.end as usize <= self.radii.len();
            ensure!(is_short && is_known, "{vertices:?} is no patch of its points");
        }
        Ok(())
    }
}

impl Texture {
    pub(crate) fn check(&self) -> Result<()> {
        let Self { width, height, .. } = *self;
        ensure!(width.min(height) > 0, "it has no texels");
        let texels = |level: u32| (width >> level).max(1) as usize * (height >> level).max(1) as usize;
        let sizes = (0..=width.max(height).ilog2()).map(|level| texels(level) * self.format.bytes_per_texel());
        ensure!(sizes.eq(self.levels.iter().map(Vec::len)), "its levels are not those of {width}x{height}");
        Ok(())
    }
}

impl Scene {
    pub(crate) fn check_instances(&self) -> Result<()> {
        for (index, instance) in self.instances.iter().enumerate() {
            let parts = self.meshes.get(instance.mesh).map(|mesh| mesh.parts.len());
            ensure!(parts.is_some(), "instance {index} is of mesh {}, which the scene lacks", instance.mesh);
            let is_known = |&material: &usize| material < self.materials.len();
            ensure!(
                parts <= Some(instance.materials.len()) && instance.materials.iter().all(is_known),
                "instance {index} needs one of the scene's materials for each part of its mesh"
            );
        }
        Ok(())
    }

    pub(crate) fn check_maps(&self) -> Result<()> {
        for (index, material) in self.materials.iter().enumerate() {
            for (key, map) in &material.maps {
                ensure!(map.texture < self.textures.len(), "material {index} has a {key} map that the scene lacks");
            }
        }
        Ok(())
    }
}
