//! The options that several commands share.

use super::{host_memory, output};
use anyhow::Result;
use burnish::{
    DeviceInfo, DeviceKind, GpuOptions, Renderer, Shot,
    scene::{Loader, Scene, Up},
    writing::say,
};
use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use glam::UVec2;
use std::{fmt::Debug, path::PathBuf, str::FromStr, thread};

#[derive(Args)]
pub struct SceneOptions {
    /// .obj, .gltf, .glb, .ply or .stl models, .zip files of them, .toml scenes, images of environments, or built-in scenes' names. Several make one scene
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// A preset, or a material of the scene, for every model
    #[arg(long, value_name = "NAME")]
    material: Option<String>,
    /// Which of the models' axes points up
    #[arg(long, value_parser = PossibleValuesParser::new(["y", "z"]).map(|axis| if axis == "z" { Up::Z } else { Up::Y }))]
    up: Option<Up>,
    /// Pose the models this far into their animations. Without it they are at rest
    #[arg(long, value_name = "SECONDS", value_parser = parse_time)]
    time: Option<f64>,
    /// Which of the models' animations, from `burnish info` [default: the first]
    #[arg(long, value_name = "NAME|INDEX")]
    animation: Option<String>,
    /// Look through one of the models' cameras, from `burnish info`
    #[arg(long, value_name = "NAME")]
    camera: Option<String>,
    /// Override a scene key, as in render.shadows=false or lights.0.intensity=5
    #[arg(long = "set", value_name = "KEY=VALUE")]
    sets: Vec<String>,
}

impl SceneOptions {
    pub fn loader(&self) -> Loader {
        let time = self.time.map(|time| format!("animation.time={time:?}"));
        let camera = self.camera.as_ref().map(|name| format!("camera.name={}", toml::Value::from(name.as_str())));
        Loader {
            inputs: self.inputs.clone(),
            sets: time.into_iter().chain(camera).chain(self.sets.iter().cloned()).collect(),
            animation: self.animation.clone(),
            material: self.material.clone(),
            up: self.up,
            progress: output::progress(),
        }
    }
}

#[derive(Args)]
pub struct DeviceOptions {
    /// Width and height in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<UVec2>,
    /// A device's index or part of its name, from `burnish devices`
    #[arg(long, value_name = "NAME|INDEX")]
    device: Option<String>,
    /// Turn on Vulkan validation; any warning or error fails the run
    #[arg(long)]
    validate: bool,
}

impl DeviceOptions {
    pub fn size(&self) -> UVec2 {
        self.size.unwrap_or(Shot::default().size)
    }

    pub fn gpu(&self) -> GpuOptions {
        GpuOptions { device: self.device.clone(), validate: self.validate }
    }

    pub fn open(&self) -> Result<Renderer> {
        let renderer = Renderer::new(&self.gpu())?;
        self.opened(renderer.device());
        Ok(renderer)
    }

    /// Readies the process for a software driver, and says so if nobody asked for one.
    pub fn opened(&self, device: &DeviceInfo) {
        if device.kind != DeviceKind::Software {
            return;
        }
        host_memory::keep_freed();
        if self.device.is_none() {
            say(format_args!("note: no usable GPU, so drawing on the processor with {}", device.name));
        }
    }

    /// Opens the device while the scene loads.
    pub fn open_with(&self, loader: &Loader) -> Result<(Renderer, Scene)> {
        let (renderer, scene) = thread::scope(|scope| {
            let opening = scope.spawn(|| self.open());
            let scene = loader.load();
            (opening.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), scene)
        });
        output::clear_progress();
        let scene = scene?;
        output::warn(&scene.warnings);
        Ok((renderer?, scene))
    }
}

fn parse_time(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|time: &f64| *time >= 0.0 && time.is_finite())
        .ok_or("expected 0 or more seconds, as in 1.5")
}

fn parse_size(text: &str) -> Result<UVec2, &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or("expected a width and a height above 0, as in 1920x1080")
}

/// Parses one of an enum's names, which `--help` and the shell's completions then know.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantArray + Copy + Into<&'static str> + FromStr<Err: Debug> + Send + Sync,
{
    let names = T::VARIANTS.iter().map(|&variant| variant.into());
    PossibleValuesParser::new(names.collect::<Vec<&str>>())
        .map(|name| name.parse().expect("clap passes only the enum's own names"))
}
