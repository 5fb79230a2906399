//! What a benchmark found, as it is stored in JSON.

use super::Timing;
use crate::{DeviceInfo, scene::Scene};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::fmt::Write;

/// The version of the JSON's layout. Fields may be added without changing it.
pub const SCHEMA: u32 = 1;

/// The JSON of one `bench` command.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Record {
    /// The suite, or several counts of lights.
    Many {
        /// See [`SCHEMA`].
        schema: u32,
        /// Present if the whole suite ran.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        suite: Option<SuiteResult>,
        /// In the order that they ran.
        runs: Vec<Report>,
    },
    /// One input.
    One(Box<Report>),
}

impl Record {
    /// Every run's report.
    pub fn runs(&self) -> &[Report] {
        match self {
            Self::Many { runs, .. } => runs,
            Self::One(report) => std::slice::from_ref(report),
        }
    }

    /// A row for each timed frame, with a column for each pass. Runs are numbered, so it holds no text of the user's.
    pub fn to_csv(&self) -> Result<String> {
        let names = distinct(self.runs().iter().flat_map(|run| &run.passes).map(|pass| pass.name.as_str()));
        let mut csv = "run,lights,frame,frame_ms,gpu_ms,cpu_ms".to_owned();
        names.iter().try_for_each(|name| write!(csv, ",{name}_ms"))?;
        for (run, report) in self.runs().iter().enumerate() {
            for (frame, times) in report.timed.iter().enumerate() {
                write!(csv, "\n{run},{},{frame}", report.lights)?;
                let passes = names.iter().map(|name| times.pass(name));
                [times.frame_ms, times.gpu_ms(), times.cpu_ms]
                    .into_iter()
                    .chain(passes)
                    .try_for_each(|ms| write!(csv, ",{ms:.4}"))?;
            }
        }
        Ok(csv + "\n")
    }
}

/// The built-in suite's verdict.
#[derive(Serialize, Deserialize)]
pub struct SuiteResult {
    /// Scores of different versions can't be compared.
    pub version: u32,
    /// The geometric mean of the scenes' frames per second. Absent if a picture was wrong.
    pub score: Option<f64>,
    /// False if the size or any setting was other than the standard one.
    pub comparable: bool,
}

/// One scene's times. `docs/performance.md` defines each field.
#[derive(Default, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Report {
    pub schema: u32,
    #[serde(default)]
    pub burnish: String,
    #[serde(default)]
    pub scene: String,
    pub device: String,
    pub driver: String,
    pub size: [u32; 2],
    pub frames: u32,
    #[serde(default)]
    pub warmup: u32,
    pub frame_ms: Spread,
    pub gpu_ms: Spread,
    pub cpu_ms: Spread,
    pub passes: Vec<PassTimes>,
    pub gpu_memory_bytes: u64,
    #[serde(default)]
    pub load_ms: f64,
    #[serde(default)]
    pub prepare_ms: f64,
    #[serde(default)]
    pub pipeline_ms: f64,
    #[serde(default)]
    pub warmup_ms: f64,
    #[serde(default)]
    pub triangles: u64,
    #[serde(default)]
    pub lights: usize,
    #[serde(default)]
    pub settings: serde_json::Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture_is_right: Option<bool>,
    #[serde(skip)]
    pub timed: Vec<FrameTimes>,
}

impl Report {
    pub(super) fn new(
        name: &str,
        device: &DeviceInfo,
        scene: &Scene,
        timing: &Timing,
        timed: Vec<FrameTimes>,
    ) -> Result<Self> {
        let spread = |of: &dyn Fn(&FrameTimes) -> f64| Spread::of(timed.iter().map(of).collect());
        let pass = |name: &str| {
            let Spread { median, p95, noise, .. } = spread(&|frame| frame.pass(name));
            PassTimes { name: name.into(), median_ms: median, p95_ms: p95, noise_ms: noise }
        };
        let names = distinct(timed.iter().flat_map(|frame| &frame.passes).map(|pass| pass.0));
        Ok(Self {
            schema: SCHEMA,
            burnish: env!("CARGO_PKG_VERSION").into(),
            scene: name.into(),
            device: device.name.clone(),
            driver: device.driver.clone(),
            size: timing.size.into(),
            frames: timing.frames,
            warmup: timing.warmup,
            frame_ms: spread(&|frame| frame.frame_ms),
            gpu_ms: spread(&FrameTimes::gpu_ms),
            cpu_ms: spread(&|frame| frame.cpu_ms),
            passes: names.into_iter().map(pass).collect(),
            triangles: scene.triangles(),
            lights: scene.lights.len(),
            settings: serde_json::to_value(scene.settings)?,
            timed,
            ..Self::default()
        })
    }
}

/// One pass over the timed frames.
#[derive(Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct PassTimes {
    pub name: String,
    pub median_ms: f64,
    #[serde(default)]
    pub p95_ms: f64,
    #[serde(default)]
    pub noise_ms: f64,
}

/// A time over the timed frames, in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Spread {
    pub median: f64,
    pub p95: f64,
    pub p99: f64,
    pub min: f64,
    pub max: f64,
    /// The distance between the quartiles.
    #[serde(default)]
    pub noise: f64,
}

impl Spread {
    fn of(mut values: Vec<f64>) -> Self {
        values.sort_by(f64::total_cmp);
        let at = |share: f64| {
            let rank = share * (values.len() - 1) as f64;
            let below = values[rank.floor() as usize];
            let above = values[rank.ceil() as usize];
            below + rank.fract() * (above - below)
        };
        Self { median: at(0.5), p95: at(0.95), p99: at(0.99), min: at(0.0), max: at(1.0), noise: at(0.75) - at(0.25) }
    }
}

/// One timed frame.
pub struct FrameTimes {
    pub(super) frame_ms: f64,
    pub(super) cpu_ms: f64,
    pub(super) passes: Vec<(&'static str, f64)>,
}

impl FrameTimes {
    pub(super) fn add(&mut self, name: &'static str, ms: f64) {
        self.passes.push((name, ms));
    }

    /// A pass may run more than once in a frame.
    fn pass(&self, name: &str) -> f64 {
        self.passes.iter().filter(|pass| pass.0 == name).fold(0.0, |sum, pass| sum + pass.1)
    }

    fn gpu_ms(&self) -> f64 {
        self.passes.iter().fold(0.0, |sum, pass| sum + pass.1)
    }
}

/// In the order that they first appear.
pub(super) fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::new();
    names.filter(|name| seen.insert(*name)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_interpolate_between_ranks() {
        let spread = Spread::of((0..=200).rev().map(f64::from).collect());
        assert_eq!(spread, Spread { median: 100.0, p95: 190.0, p99: 198.0, min: 0.0, max: 200.0, noise: 100.0 });
        assert_eq!(Spread::of(vec![3.0, 1.0]).median, 2.0);
    }
}
