//! Keys over time for one property of one node. The formulas are those of the glTF 2.0 specification, appendix C.

use glam::{Quat, Vec4};

#[derive(Clone, Copy, PartialEq)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Interpolation {
    Step,
    #[default]
    Linear,
    CubicSpline,
}

pub struct Track {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// In seconds. There is at least one, and none is before the one that it follows.
    pub times: Vec<f32>,
    /// How many numbers a value has.
    pub width: usize,
    /// For each key its value; or in a spline its tangent in, its value and its tangent out.
    pub numbers: Vec<f32>,
}

impl Track {
    pub fn value_at(&self, time: f32) -> Vec<f32> {
        let next = self.times.partition_point(|&key| key <= time);
        let key = next.saturating_sub(1);
        let is_held = next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step;
        let value = if is_held { self.value(key).to_vec() } else { self.after(key, time) };
        if self.property == Property::Rotation { rotation(&value).to_array().into() } else { value }
    }

    fn after(&self, key: usize, time: f32) -> Vec<f32> {
        let span = self.times[key + 1] - self.times[key];
        let t = (time - self.times[key]) / span;
        let from = self.value(key);
        let to = self.value(key + 1);
        match (self.interpolation, self.property) {
            (Interpolation::CubicSpline, _) => {
                let leaving = self.slot(3 * key + 2);
                let arriving = self.slot(3 * key + 3);
                let hermite = |index: usize| {
                    (2.0 * t.powi(3) - 3.0 * t * t + 1.0) * from[index]
                        + span * (t.powi(3) - 2.0 * t * t + t) * leaving[index]
                        + (3.0 * t * t - 2.0 * t.powi(3)) * to[index]
                        + span * (t.powi(3) - t * t) * arriving[index]
                };
                (0..self.width).map(hermite).collect()
            }
            (_, Property::Rotation) => rotation(from).slerp(rotation(to), t).to_array().into(),
            _ => from.iter().zip(to).map(|(from, to)| from + t * (to - from)).collect(),
        }
    }

    fn value(&self, key: usize) -> &[f32] {
        self.slot(if self.interpolation == Interpolation::CubicSpline { 3 * key + 1 } else { key })
    }

    fn slot(&self, index: usize) -> &[f32] {
        &self.numbers[index * self.width..][..self.width]
    }
}

fn rotation(numbers: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(numbers).normalize_or(Vec4::W))
}
