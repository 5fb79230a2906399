//! `burnish render`.

mod probe;
mod sequence;
mod sheet;
mod sweep;
mod turntable;

use super::{
    destination::{Destination, protect},
    options::{DeviceOptions, SceneOptions},
    output,
};
use anyhow::{Result, bail};
use burnish::{Channel, FileFormat, Picture, Renderer, Shot, scene::Scene, scene::UsageError};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::UVec2;
use sheet::Sheet;
use std::path::{Path, PathBuf};
use strum::VariantArray;
use sweep::{Grid, Sweep};

#[derive(clap::Args)]
pub struct Render {
    #[command(flatten)]
    scene: SceneOptions,
    /// A .png or .jpg for the tone-mapped picture, an .exr for linear radiance, or - for a PNG on stdout
    #[arg(short, long, value_name = "FILE", required_unless_present = "probe")]
    output: Option<PathBuf>,
    /// Jittered frames to average [default: 8, or 1 if render.anti_aliasing is false]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=65_536))]
    samples: Option<u32>,
    /// Show this in place of the lit picture; `all` makes one labelled sheet. See `burnish list channels`
    #[arg(long, value_name = "NAME", value_parser = channels(), hide_possible_values = true, requires = "output")]
    channel: Option<Channels>,
    /// A labelled grid over a key's values, as KEY=FIRST:LAST:COUNT or KEY=a,b,c. A second one gives the rows.
    /// In a sheet, --size is that of each picture, and 320x240 by default
    #[arg(long = "sweep", value_name = "KEY=VALUES", conflicts_with_all = ["turntable", "probe"])]
    sweeps: Vec<Sweep>,
    /// N pictures around the up axis, numbered from 0000 where FILE has {frame}
    #[arg(long, value_name = "N", conflicts_with = "probe", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    turntable: Option<u32>,
    /// The animation at this many pictures a second, from --time to its end, numbered as a turntable's are
    #[arg(long, value_name = "N", conflicts_with_all = ["turntable", "probe", "sweeps"], value_parser = sequence::parse_fps)]
    fps: Option<f64>,
    /// Print what the G-buffer holds at this pixel, counted from the top left, and what each light adds
    #[arg(long, value_name = "X,Y", value_parser = probe::parse_pixel)]
    probe: Option<UVec2>,
    /// Print the probe as JSON
    #[arg(long, requires = "probe")]
    json: bool,
    #[command(flatten)]
    device: DeviceOptions,
}

#[derive(Clone, Copy, PartialEq)]
enum Channels {
    One(Channel),
    All,
}

/// What `--channel` takes.
pub fn channel_names() -> impl Iterator<Item = &'static str> {
    Channel::VARIANTS.iter().map(Into::into).chain(["all"])
}

fn channels() -> impl TypedValueParser<Value = Channels> {
    PossibleValuesParser::new(channel_names()).map(|name| name.parse().map_or(Channels::All, Channels::One))
}

impl Render {
    pub fn run(self) -> Result<()> {
        let format = self.output.as_deref().map(format_of).transpose()?.unwrap_or(FileFormat::Png);
        let shot = Shot {
            size: if self.is_sheet() { self.device.size.unwrap_or(sheet::DEFAULT_TILE) } else { self.device.size() },
            samples: self.samples,
            channel: if let Some(Channels::One(channel)) = self.channel { Some(channel) } else { None },
            camera: None,
            linear: format == FileFormat::Exr,
        };
        self.check(&shot)?;
        let loader = self.scene.loader();
        let grid = Grid::new(&self.sweeps, &loader)?;
        let sheet = match &grid {
            Some(grid) => Some(grid.sheet(shot.size)?),
            None => self.is_sheet().then(|| channel_sheet(shot.size)).transpose()?,
        };
        let mut destinations = match (&self.output, self.turntable) {
            (Some(path), Some(count)) => Destination::numbered(path, count as usize, "--turntable")?,
            (Some(path), None) if self.fps.is_some() => Destination::numbered(path, 1, "--fps")?,
            (Some(path), None) => vec![Destination::new(path)?],
            (None, _) => Vec::new(),
        };

        let (mut renderer, scene) = self.device.open_with(&grid.as_ref().map_or(loader, Grid::first_loader))?;
        let times = self.fps.map(|fps| sequence::times(&scene, fps)).transpose()?;
        if let (Some(times), Some(path)) = (&times, &self.output) {
            destinations = Destination::numbered(path, times.len(), "--fps")?;
        }
        protect(&scene.files, &destinations)?;
        if let Some(grid) = grid.as_ref().filter(|_| destinations.iter().any(Destination::is_existing_file)) {
            protect(&grid.later_files()?, &destinations)?;
        }
        let probed = self.probe.map(|pixel| renderer.probe(&scene, &shot, pixel)).transpose()?;
        let picture = match (grid, sheet) {
            (Some(grid), Some(sheet)) => Some(grid.render(&mut renderer, scene, &shot, sheet)?),
            (None, Some(sheet)) => Some(render_channels(&mut renderer, &scene, &shot, sheet)?),
            _ if let Some(times) = &times => {
                sequence::render(&mut renderer, scene, &shot, times, &destinations, format)?;
                None
            }
            _ if self.turntable.is_some() => {
                turntable::render(&mut renderer, &scene, &shot, &destinations, format)?;
                None
            }
            _ => self.output.is_some().then(|| renderer.render(&scene, &shot)).transpose()?,
        };
        output::warn(&renderer.take_warnings());
        renderer.close()?;
        if let Some(picture) = picture {
            destinations[0].write(&picture.encode(format)?)?;
        }
        self.probe.zip(probed).map_or(Ok(()), |(pixel, found)| probe::print(pixel, found.as_ref(), self.json))
    }

    fn is_sheet(&self) -> bool {
        self.channel == Some(Channels::All) || !self.sweeps.is_empty()
    }

    /// The combinations that clap can't rule out.
    fn check(&self, shot: &Shot) -> Result<()> {
        let has_other_mode =
            !self.sweeps.is_empty() || self.turntable.is_some() || self.fps.is_some() || self.probe.is_some();
        let problem = match self.probe {
            _ if self.channel == Some(Channels::All) && has_other_mode => {
                "--channel all cannot be used with --sweep, --turntable, --fps or --probe".into()
            }
            _ if self.is_sheet() && shot.linear => "a labelled sheet is saved as .png or .jpg".into(),
            Some(_) if self.output.as_ref().is_some_and(|path| path.as_os_str() == "-") => {
                "--probe and -o - would both write to stdout".into()
            }
            Some(pixel) if !pixel.cmplt(shot.size).all() => {
                format!("--probe {},{} is outside the picture of {}x{}", pixel.x, pixel.y, shot.size.x, shot.size.y)
            }
            _ => return Ok(()),
        };
        bail!(UsageError(problem))
    }
}

fn format_of(path: &Path) -> Result<FileFormat> {
    let format = if path.as_os_str() == "-" { Ok(FileFormat::Png) } else { FileFormat::of(path) };
    Ok(format.map_err(|error| UsageError(error.to_string()))?)
}

fn channel_sheet(tile: UVec2) -> Result<Sheet> {
    Sheet::wrapped(Channel::VARIANTS.iter().map(Channel::to_string).collect(), tile)
}

fn render_channels(renderer: &mut Renderer, scene: &Scene, shot: &Shot, sheet: Sheet) -> Result<Picture> {
    sheet.fill(|index| renderer.render(scene, &Shot { channel: Some(Channel::VARIANTS[index]), ..shot.clone() }))
}
