//! `burnish lobe`.

mod chart;
mod measure;
mod plot;
mod polar;
mod solid;
mod table;

use super::{
    destination::{Destination, protect},
    options::{DeviceOptions, one_of},
    output,
};
use anyhow::{Result, bail};
use burnish::{
    FileFormat,
    scene::{Loader, Material, Shading, UsageError},
};
use measure::{Lighting, Measured};
use std::path::PathBuf;

/// Twice a 4K picture's width. A plot gains nothing past that.
const LONGEST_SIDE: u32 = 7680;

#[derive(clap::Args)]
pub struct Lobe {
    /// Presets, `default`, or materials of --scene. Their maps are left out
    #[arg(value_name = "MATERIAL", required = true)]
    materials: Vec<String>,
    /// A .png or .jpg for plots, a .csv for their numbers, or - for a PNG on stdout
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// A .toml scene, a model or a built-in scene, to take materials from
    #[arg(long, value_name = "INPUT")]
    scene: Vec<PathBuf>,
    /// Shading models to compare, as in pbr,phong [default: render.shading]
    #[arg(long, value_name = "MODEL", value_delimiter = ',', value_parser = one_of::<Shading>())]
    shading: Vec<Shading>,
    /// Change a key of every material, as in roughness=0.2, or a key of the scene
    #[arg(long = "set", value_name = "KEY=VALUE")]
    sets: Vec<String>,
    /// The light's angle from the normal, 0 to 89
    #[arg(long, value_name = "DEGREES", default_value = "45", value_parser = |text: &str| degrees(text, 0.0, 89.0))]
    incidence: f32,
    /// The angle from the tangent to the plane of incidence, for anisotropic materials
    #[arg(long, value_name = "DEGREES", default_value = "0", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| degrees(text, -360.0, 360.0))]
    azimuth: f32,
    #[command(flatten)]
    device: DeviceOptions,
}

impl Lobe {
    pub fn run(self) -> Result<()> {
        let format = self.picture_format()?;
        let destination = Destination::new(&self.output)?;
        let (materials, models) = self.subjects(&destination)?;
        let count = materials.len() * models.len();
        let most = plot::COLORS.len();
        if format.is_some() && count > most {
            bail!(UsageError(format!("a plot has room for {most} lobes, not {count}; a .csv takes any number")));
        }

        let lighting = Lighting { incidence: self.incidence, azimuth: self.azimuth };
        let mut renderer = self.device.open()?;
        let pairs = materials.iter().flat_map(|material| models.iter().map(move |&shading| (material, shading)));
        let lobes = pairs.map(|(material, shading)| Measured::new(&mut renderer, material, shading, lighting));
        let lobes = lobes.collect::<Result<Vec<_>>>()?;
        renderer.close()?;
        destination.write(&match format {
            Some(format) => plot::draw(&lobes, lighting, &self.sets.join(", "), self.device.size())?.encode(format)?,
            None => table::csv(&lobes)?,
        })
    }

    /// `None` for a table.
    fn picture_format(&self) -> Result<Option<FileFormat>> {
        if self.device.size().max_element() > LONGEST_SIDE {
            bail!(UsageError(format!("a plot's --size is at most {LONGEST_SIDE} a side")));
        }
        match FileFormat::of(&self.output) {
            Ok(format @ (FileFormat::Png | FileFormat::Jpeg)) => Ok(Some(format)),
            _ if self.output.as_os_str() == "-" => Ok(Some(FileFormat::Png)),
            _ if self.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) => Ok(None),
            _ => bail!(UsageError("lobe writes plots as .png or .jpg, and their numbers as .csv".into())),
        }
    }

    fn subjects(&self, destination: &Destination) -> Result<(Vec<Material>, Vec<Shading>)> {
        let (edits, sets): (Vec<_>, _) = self.sets.iter().cloned().partition(|set| Material::takes(set));
        let loader = Loader { inputs: self.scene.clone(), sets, progress: output::progress(), ..Loader::default() };
        if destination.is_existing_file() {
            protect(&loader.files()?, std::slice::from_ref(destination))?;
        }
        let found = loader.materials(&self.materials);
        output::clear_progress();
        let (mut materials, settings) = found?;
        materials.iter_mut().try_for_each(|material| material.edit(&edits, 1.0))?;
        Ok((materials, if self.shading.is_empty() { vec![settings.shading] } else { self.shading.clone() }))
    }
}

fn degrees(text: &str, least: f32, most: f32) -> Result<f32, String> {
    let angle = text.parse().ok().filter(|angle| (least..=most).contains(angle));
    angle.ok_or_else(|| format!("expected degrees from {least} to {most}"))
}
