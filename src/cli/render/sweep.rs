//! `--sweep`: one scene, across the values of one or two keys.

use super::sheet::Sheet;
use crate::cli::output;
use anyhow::{Result, bail};
use burnish::{
    Picture, Renderer, Shot,
    scene::{Loader, Material, Scene, UsageError, printable},
};
use glam::UVec2;
use std::{collections::HashSet, path::PathBuf, str::FromStr};

const MOST_VALUES: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    key: String,
    /// As `--set` takes them.
    values: Vec<String>,
}

impl FromStr for Sweep {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = "expected KEY=FIRST:LAST:COUNT or KEY=a,b,c, as in roughness=0:1:6";
        let (key, values) = text.split_once('=').ok_or(malformed)?;
        let range = Vec::from_iter(values.split(':').map(|part| part.trim().parse::<f64>().ok()));
        let values = match range[..] {
            [Some(first), Some(last), Some(count)] => even_steps(first, last, count)?,
            [Some(_), _, ..] => return Err(malformed.into()),
            _ => split_list(values),
        };
        if key.trim().is_empty() || values.iter().any(String::is_empty) {
            return Err(malformed.into());
        }
        if values.len() > MOST_VALUES {
            return Err(format!("a sweep has at most {MOST_VALUES} values"));
        }
        Ok(Self { key: key.trim().into(), values })
    }
}

/// Rounded to a thousandth of a step or finer, so that a label is short and is the very value used.
fn even_steps(first: f64, last: f64, count: f64) -> Result<Vec<String>, String> {
    if count.fract() != 0.0 || !(2.0..=MOST_VALUES as f64).contains(&count) {
        return Err(format!("COUNT must be a whole number from 2 to {MOST_VALUES}"));
    }
    let step = (last - first) / (count - 1.0);
    let scale = 10f64.powf((3.0 - step.abs().log10().floor()).clamp(0.0, 20.0));
    // Adding 0 turns -0 into 0.
    let inner = (1..count as u32 - 1).map(|index| ((first + step * f64::from(index)) * scale).round() / scale + 0.0);
    Ok([first].into_iter().chain(inner).chain([last]).map(|value| value.to_string()).collect())
}

/// At the commas outside brackets, so that `[1, 0, 0],[0, 0, 1]` is two colours.
fn split_list(text: &str) -> Vec<String> {
    let mut depth = 0;
    let is_between_values = |c| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        c == ',' && depth == 0
    };
    text.split(is_between_values).map(|value| value.trim().into()).collect()
}

impl Sweep {
    fn joined(&self, sign: &str) -> Vec<String> {
        self.values.iter().map(|value| format!("{}{sign}{value}", self.key)).collect()
    }
}

/// The first sweep runs along each row, and the second down the rows.
pub struct Grid<'a> {
    sweeps: &'a [Sweep],
    loader: Loader,
    cells: Vec<Cell>,
}

/// One picture's `KEY=VALUE`s.
struct Cell {
    /// For every material. These need no new load.
    material: Vec<String>,
    scene: Vec<String>,
}

impl<'a> Grid<'a> {
    /// Checks every cell. `None` without sweeps.
    pub fn new(sweeps: &'a [Sweep], loader: &Loader) -> Result<Option<Self>> {
        let cell = |assignments: &[&String]| {
            let (material, scene) =
                assignments.iter().map(|&text| text.clone()).partition(|text| Material::takes(text));
            Cell { material, scene }
        };
        let cells = match sweeps {
            [] => return Ok(None),
            [only] => only.joined("=").iter().map(|value| cell(&[value])).collect(),
            [across, down] if across.key == down.key => {
                bail!(UsageError(format!("both sweeps are of `{}`", printable(&down.key))))
            }
            [across, down] => {
                let across = across.joined("=");
                let down = down.joined("=");
                down.iter().flat_map(|row| across.iter().map(move |column| cell(&[column, row]))).collect()
            }
            _ => bail!(UsageError("a grid has one or two sweeps".into())),
        };
        let grid = Self { sweeps, loader: loader.clone(), cells };
        for cell in &grid.cells {
            let checked = Material::default().edit(&cell.material, 1.0).and_then(|()| grid.loader_of(cell).check());
            checked.map_err(|error| cell.blame(error))?;
        }
        Ok(Some(grid))
    }

    pub fn sheet(&self, tile: UVec2) -> Result<Sheet> {
        match self.sweeps {
            [across, down] => Sheet::table(&across.joined(" = "), &down.joined(" = "), tile),
            _ => Sheet::wrapped(self.sweeps[0].joined(" = "), tile),
        }
    }

    pub fn first_loader(&self) -> Loader {
        self.loader_of(&self.cells[0])
    }

    /// The files of the scenes that are loaded after the first.
    pub fn later_files(&self) -> Result<Vec<PathBuf>> {
        let mut seen = HashSet::from([&self.cells[0].scene]);
        let mut files = Vec::new();
        for cell in self.cells.iter().filter(|cell| seen.insert(&cell.scene)) {
            files.extend(self.loader_of(cell).files().map_err(|error| cell.blame(error))?);
        }
        Ok(files)
    }

    /// `loaded` is what [`Self::first_loader`] loads.
    pub fn render(&self, renderer: &mut Renderer, mut loaded: Scene, shot: &Shot, sheet: Sheet) -> Result<Picture> {
        let mut warned = loaded.warnings.clone();
        sheet.fill(|index| {
            let cell = &self.cells[index];
            if index > 0 && cell.scene != self.cells[index - 1].scene {
                loaded = self.loader_of(cell).load().map_err(|error| cell.blame(error))?;
                loaded.warnings.retain(|warning| !warned.contains(warning));
                output::warn(&loaded.warnings);
                warned.append(&mut loaded.warnings);
            }
            let mut scene = loaded.clone();
            for (material, object_size) in scene.materials.iter_mut().zip(loaded.object_sizes()) {
                material.edit(&cell.material, object_size)?;
            }
            scene.add_tangents(false);
            renderer.render(&scene, shot)
        })
    }

    fn loader_of(&self, cell: &Cell) -> Loader {
        Loader { sets: [&self.loader.sets[..], &cell.scene].concat(), ..self.loader.clone() }
    }
}

impl Cell {
    /// The loader calls each of its assignments a `--set`.
    fn blame(&self, error: anyhow::Error) -> anyhow::Error {
        let message = error.to_string();
        let is_own = |rest: &&str| self.material.iter().chain(&self.scene).any(|own| rest.starts_with(&printable(own)));
        match message.strip_prefix("--set ").filter(is_own) {
            Some(rest) => UsageError(format!("--sweep {rest}")).into(),
            None => error,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_and_lists_become_values() {
        for (text, values) in [
            ("roughness=0:1:6", "0|0.2|0.4|0.6|0.8|1"),
            ("ior=2:1:4", "2|1.6667|1.3333|1"),
            ("render.exposure=-0.3:0.3:3", "-0.3|0|0.3"),
            ("base_color=[1, 0, 0], #00ff00,0.5", "[1, 0, 0]|#00ff00|0.5"),
        ] {
            assert_eq!(text.parse::<Sweep>().unwrap().values.join("|"), values);
        }
    }
}
