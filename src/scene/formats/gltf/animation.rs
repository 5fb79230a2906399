//! An animation's channels, as tracks.

use anyhow::{Result, ensure};
use glam::DMat4;

use super::{container::Asset, schema::Animation};
use crate::scene::data::motion::{Interpolation, Property, Rig, Track};

/// Channels that an extension aims at anything but a node are left out.
pub fn tracks(asset: &Asset, animation: &Animation, rig: &Rig) -> Result<Vec<Track>> {
    let mut tracks = Vec::new();
    for channel in &animation.channels {
        let Some(node) = channel.target.node else { continue };
        node.of(&rig.nodes, "node")?;
        let property = match channel.target.path.as_str() {
            "translation" => Property::Translation,
            "rotation" => Property::Rotation,
            "scale" => Property::Scale,
            "weights" => Property::Weights,
            _ => continue,
        };
        let has_matrix = asset.root.nodes[node.0].matrix.is_some_and(|matrix| matrix != DMat4::IDENTITY);
        ensure!(!has_matrix || property == Property::Weights, "it moves node {}, which has a `matrix`", node.0);
        let sampler = channel.sampler.of(&animation.samplers, "sampler")?;
        let times = asset.table(sampler.input)?.read(asset, None, |[time]| time)?;
        ensure!(!times.is_empty(), "a channel has no keys");
        ensure!(times.iter().all(|time| time.is_finite()) && times.is_sorted(), "a channel's times are out of order");

        let table = asset.table(sampler.output)?;
        let rows = table.read(asset, None, |row: [f32; 4]| row)?;
        let numbers = Vec::from_iter(rows.iter().flat_map(|row| row.iter().take(table.width)).copied());
        let values = times.len() * if sampler.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let width = match property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::Weights => numbers.len() / values,
        };
        ensure!(numbers.len() >= values * width, "a channel has fewer values than its keys need");
        ensure!(numbers.iter().all(|number| number.is_finite()), "a channel has a value that is not finite");
        tracks.push(Track { node: node.0, property, interpolation: sampler.interpolation, times, width, numbers });
    }
    Ok(tracks)
}
