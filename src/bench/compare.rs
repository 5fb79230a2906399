//! How one benchmark's times differ from an earlier one's.

use super::{Record, Report, SCHEMA, report::distinct};
use anyhow::{Result, ensure};

/// One time, then and now.
pub struct Change {
    /// A pass's, or `frame`.
    pub name: String,
    /// 0 for a pass that didn't run then.
    pub old_ms: f64,
    /// 0 for a pass that doesn't run now.
    pub new_ms: f64,
    /// How much the two would differ by chance: their distances between quartiles, added in quadrature.
    pub noise_ms: f64,
}

impl Change {
    /// Positive if it is slower now.
    pub fn percent(&self) -> f64 {
        100.0 * (self.new_ms / self.old_ms - 1.0)
    }

    /// Whether it could be chance.
    pub fn is_noise(&self) -> bool {
        (self.new_ms - self.old_ms).abs() <= self.noise_ms
    }
}

/// One run, then and now.
pub struct Comparison<'a> {
    /// The run as it is now.
    pub report: &'a Report,
    /// Of the whole frame.
    pub frame: Change,
    /// Of every pass that either had.
    pub passes: Vec<Change>,
    /// What else is not the same.
    pub differences: Vec<String>,
}

/// Pairs the runs by scene and count of lights. Two single runs are paired whatever they are.
pub fn compare<'a>(old: &Record, new: &'a Record) -> Result<Vec<Comparison<'a>>> {
    ensure!(old.runs().iter().all(|run| run.schema <= SCHEMA), "it was written by a later version of burnish");
    if let (Record::Many { suite: Some(then), .. }, Record::Many { suite: Some(now), .. }) = (old, new) {
        ensure!(then.version == now.version, "it is of suite {}, and this is suite {}", then.version, now.version);
    }
    let are_single = old.runs().len() == 1 && new.runs().len() == 1;
    let pair = |now: &'a Report| {
        let is_same = |then: &&Report| are_single || (&then.scene, then.lights) == (&now.scene, now.lights);
        old.runs().iter().find(is_same).map(|then| compare_runs(then, now))
    };
    let comparisons: Vec<_> = new.runs().iter().filter_map(pair).collect();
    ensure!(!comparisons.is_empty(), "it has no run of the same scene and count of lights");
    Ok(comparisons)
}

fn compare_runs<'a>(old: &Report, new: &'a Report) -> Comparison<'a> {
    let change = |name: &str, [then, now]: [(f64, f64); 2]| Change {
        name: name.into(),
        old_ms: then.0,
        new_ms: now.0,
        noise_ms: then.1.hypot(now.1),
    };
    let time = |run: &Report, name: &str| {
        run.passes.iter().find(|pass| pass.name == name).map_or((0.0, 0.0), |pass| (pass.median_ms, pass.noise_ms))
    };
    let names = distinct(new.passes.iter().chain(&old.passes).map(|pass| pass.name.as_str()));
    let facts = |run: &Report| {
        let size = format!("{}x{}", run.size[0], run.size[1]);
        [("scene", run.scene.clone()), ("size", size), ("device", run.device.clone()), ("driver", run.driver.clone())]
    };
    let differing = facts(old).into_iter().zip(facts(new)).filter(|(then, now)| then != now);
    let mut differences: Vec<_> = differing.map(|((what, then), _)| format!("the {what} was {then}")).collect();
    for (key, then) in old.settings.as_object().into_iter().flatten().filter(|(key, then)| new.settings[key] != **then)
    {
        differences.push(format!("render.{key} was {then}"));
    }
    Comparison {
        report: new,
        frame: change("frame", [old, new].map(|run| (run.frame_ms.median, run.frame_ms.noise))),
        passes: names.into_iter().map(|name| change(name, [time(old, name), time(new, name)])).collect(),
        differences,
    }
}
