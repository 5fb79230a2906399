//! `burnish bench`.

mod table;

use super::{
    destination::{Destination, protect},
    options::{DeviceOptions, SceneOptions},
    output,
};
use anyhow::{Context, Result, ensure};
use burnish::{
    DeviceKind, FileFormat, Picture, Renderer,
    bench::{self, Record, Report, SCHEMA, SUITE_SIZE, SUITE_VERSION, SuiteResult, SuiteScene, Timing},
    scene::{Loader, Scene, UsageError, identity, limits, printable},
    writing::write_atomically,
};
use glam::UVec2;
use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    time::Instant,
};
use strum::VariantArray;

/// What lets a software driver finish the suite within two minutes.
const SOFTWARE_SUITE_SIZE: UVec2 = UVec2::new(640, 360);

#[derive(clap::Args)]
pub struct Bench {
    #[command(flatten)]
    scene: SceneOptions,
    /// Frames to time [default: 200, or 10 on a software driver]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: Option<u32>,
    /// Frames to draw first, untimed [default: 50, or 3 on a software driver]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    warmup: Option<u32>,
    /// Replace the lights with N generated ones; a list, as in 16,256,4096, gives a run for each
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..=limits::LIGHTS as i64))]
    lights: Vec<u32>,
    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
    /// Write every timed frame's times to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Show each pass's change since an earlier run's JSON
    #[arg(long, value_name = "OLD.json")]
    compare: Option<PathBuf>,
    /// With --compare, fail if a frame is slower by more than this
    #[arg(long, value_name = "PERCENT", default_value = "10", requires = "compare", value_parser = parse_percent)]
    threshold: f64,
    /// Save the last timed frame, as .png or .jpg
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceOptions,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        if self
            .output
            .as_ref()
            .is_some_and(|path| !matches!(FileFormat::of(path), Ok(FileFormat::Png | FileFormat::Jpeg)))
        {
            return Err(UsageError("bench saves its frame as .png or .jpg".into()).into());
        }
        let old =
            self.compare.as_deref().map(|path| read_record(path).with_context(|| cannot_compare(path))).transpose()?;
        let destinations = self.destinations()?;
        protect(self.compare.as_slice(), &destinations)?;
        let loader = self.scene.loader();
        let mut renderer = self.device.open()?;
        let runs = if loader.inputs.is_empty() {
            self.time_suite(&mut renderer, &loader)
        } else {
            self.time_input(&mut renderer, &loader, &destinations)
        };
        let (record, picture) = runs?;
        output::warn(&renderer.take_warnings());
        renderer.close()?;

        // The files come first, since a reader of stdout may go away.
        if let Some(path) = &self.csv {
            write_atomically(path, record.to_csv()?.as_bytes())?;
        }
        if let Some(path) = &self.output {
            picture.save(path)?;
        }
        let mut out = io::stdout().lock();
        if self.json {
            output::write_json(&mut out, &record)?
        } else {
            table::write_record(&mut out, &record)?
        }
        let wrong = Vec::from_iter(
            record.runs().iter().filter(|run| run.picture_is_right == Some(false)).map(|run| &run.scene),
        );
        ensure!(
            wrong.is_empty(),
            "the device drew a wrong picture of {wrong:?}, so there is no score. Update its driver"
        );
        match (old, &self.compare) {
            (Some(old), Some(path)) => {
                self.judge(&bench::compare(&old, &record).with_context(|| cannot_compare(path))?)
            }
            _ => Ok(()),
        }
    }

    fn destinations(&self) -> Result<Vec<Destination>> {
        let destinations = self.csv.iter().chain(&self.output).map(|path| Destination::file(path));
        let destinations = destinations.collect::<Result<_>>()?;
        if let (Some(csv), Some(picture)) = (&self.csv, &self.output) {
            let [csv, picture] = [csv, picture].map(|path| std::path::absolute(path).map(|whole| identity(&whole)));
            ensure!(csv? != picture?, "--csv and -o name the same file; choose another name for one");
        }
        Ok(destinations)
    }

    fn timing(&self, renderer: &Renderer, size: UVec2) -> Timing {
        let (frames, warmup) = if renderer.device().kind == DeviceKind::Software { (10, 3) } else { (200, 50) };
        Timing {
            size,
            frames: self.frames.unwrap_or(frames),
            warmup: self.warmup.unwrap_or(warmup),
            progress: output::progress(),
        }
    }

    /// `None` leaves the scene's own lights.
    fn light_counts(&self) -> Vec<Option<u32>> {
        if self.lights.is_empty() { vec![None] } else { self.lights.iter().copied().map(Some).collect() }
    }

    fn time_input(
        &self,
        renderer: &mut Renderer,
        loader: &Loader,
        destinations: &[Destination],
    ) -> Result<(Record, Picture)> {
        let start = Instant::now();
        let scene = loader.load()?;
        let load_ms = bench::milliseconds(start.elapsed());
        protect(&scene.files, destinations)?;
        output::warn(&scene.warnings);
        let name = Vec::from_iter(loader.inputs.iter().map(|path| path.display().to_string())).join(" ");
        let timing = self.timing(renderer, self.device.size());
        let runs = self.light_counts().into_iter().map(|count| {
            let mut scene = scene.clone();
            swap_lights(&mut scene, count);
            let (report, picture) = bench::time_scene(renderer, &name, scene, &timing, |_, _| ())?;
            Ok((Report { load_ms, ..report }, picture))
        });
        gather(runs, |_| None)
    }

    fn time_suite(&self, renderer: &mut Renderer, loader: &Loader) -> Result<(Record, Picture)> {
        if !loader.sets.is_empty() || loader.material.is_some() || loader.up.is_some() {
            return Err(
                UsageError("the suite's scenes are fixed: --set, --material and --up need an INPUT".into()).into()
            );
        }
        let is_software = renderer.device().kind == DeviceKind::Software;
        let timing = self
            .timing(renderer, self.device.size.unwrap_or(if is_software { SOFTWARE_SUITE_SIZE } else { SUITE_SIZE }));
        if !self.lights.is_empty() {
            let run = |count| SuiteScene::Lights.run(renderer, &timing, |scene| swap_lights(scene, count));
            return gather(self.light_counts().into_iter().map(run), |_| None);
        }
        let comparable = timing.size == SUITE_SIZE && !self.device.gpu().validate;
        gather(SuiteScene::VARIANTS.iter().map(|scene| scene.run(renderer, &timing, |_| false)), |runs| {
            let mean = runs.iter().map(|run| (1e3 / run.frame_ms.median).ln()).sum::<f64>() / runs.len() as f64;
            let score = runs.iter().all(|run| run.picture_is_right == Some(true)).then_some(mean.exp());
            Some(SuiteResult { version: SUITE_VERSION, score, comparable })
        })
    }

    fn judge(&self, comparisons: &[bench::Comparison]) -> Result<()> {
        // JSON on stdout stays JSON.
        let mut out: Box<dyn Write> = if self.json { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        // The verdict stands whether or not anybody reads the table.
        let _ = comparisons.iter().try_for_each(|comparison| table::write_comparison(&mut out, comparison));
        let worst = comparisons.iter().map(|comparison| comparison.frame.percent()).fold(f64::MIN, f64::max);
        ensure!(
            worst <= self.threshold,
            "a frame is {worst:.1}% slower, which is past the threshold of {}%",
            self.threshold
        );
        Ok(())
    }
}

/// Returns whether it did.
fn swap_lights(scene: &mut Scene, count: Option<u32>) -> bool {
    let Some(count) = count else { return false };
    // As in most real scenes, more lights are smaller ones, yet more of them reach each point.
    scene.lights = bench::scatter_lights(scene.bounds(), count as usize, 4.0 * f64::from(count).cbrt());
    true
}

/// The record of all the runs, and the last one's picture.
fn gather(
    runs: impl Iterator<Item = Result<(Report, Picture)>>,
    score: impl FnOnce(&[Report]) -> Option<SuiteResult>,
) -> Result<(Record, Picture)> {
    let (mut runs, mut pictures): (Vec<_>, Vec<_>) = runs.collect::<Result<_>>()?;
    let record = match runs.len() {
        1 => Record::One(Box::new(runs.remove(0))),
        _ => Record::Many { schema: SCHEMA, suite: score(&runs), runs },
    };
    Ok((record, pictures.pop().expect("there is at least one run")))
}

fn read_record(path: &Path) -> Result<Record> {
    let json: serde_json::Value = serde_json::from_str(&burnish::scene::read_text(path)?)?;
    serde_json::from_value(json).ok().context("it is not what `burnish bench --json` prints")
}

fn cannot_compare(path: &Path) -> String {
    format!("cannot compare with {}", printable(&path.display().to_string()))
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    text.trim_end_matches('%').parse().ok().filter(|percent| *percent >= 0.0).ok_or("expected a percentage, as in 5")
}
