//! Which lights cast shadows.
//!
//! One that asks for them has them. One that leaves it open has them unless `BUDGET` lights before it have them and
//! matter about as much. So the lights that matter most do, and a light that is added never costs another its shadow.

use crate::scene::{Bounds, Light, LightKind, limits::SHADOWED_LIGHTS};
use std::f64::consts::{PI, TAU};

const BUDGET: usize = 16;
/// A light matters about as much as one that is up to this many times as bright.
const ALIKE: f64 = 1.5;

#[derive(Default, PartialEq)]
pub struct Shadowed {
    /// Indices into the scene's lights, in order.
    pub lights: Vec<usize>,
    /// How many others asked for shadows.
    refused: usize,
    /// How many others left it open.
    left_without: usize,
}

impl Shadowed {
    pub fn choose<'a>(lights: impl Iterator<Item = &'a Light>, bounds: &Bounds) -> Self {
        let mut asking = Vec::new();
        let mut optional = Vec::new();
        // The brightest of `optional`, from the least.
        let mut brightest: Vec<f64> = Vec::new();
        let mut left_without = 0;
        for (index, light) in lights.enumerate().filter(|(_, light)| light.shadows && light.kind != LightKind::Ambient)
        {
            let importance = importance(light, bounds);
            if importance <= 0.0 {
            } else if !light.shadows_are_optional {
                asking.push(index);
            } else if brightest.len() < BUDGET || importance > ALIKE * brightest[0] {
                optional.push((index, importance));
                brightest.insert(brightest.partition_point(|&other| other < importance), importance);
                brightest.drain(..brightest.len().saturating_sub(BUDGET));
            } else {
                left_without += 1;
            }
        }

        let refused = asking.len().saturating_sub(SHADOWED_LIGHTS);
        let room = SHADOWED_LIGHTS.saturating_sub(asking.len());
        left_without += optional.len().saturating_sub(room);
        optional.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut lights = asking;
        lights.extend(optional.into_iter().map(|(index, _)| index));
        lights.truncate(SHADOWED_LIGHTS);
        lights.sort_unstable();
        Self { lights, refused, left_without }
    }

    /// What has to be said of this choice, and wasn't of the one before.
    pub fn warnings_since(&self, before: &Self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.refused > 0 && before.refused == 0 {
            let count = SHADOWED_LIGHTS + self.refused;
            warnings.push(format!(
                "{count} lights ask for shadows, and the limit is {SHADOWED_LIGHTS}: without rays, those after \
                 that cast none"
            ));
        }
        if self.left_without > 0 && before.left_without == 0 {
            let without = self.left_without;
            let with = self.lights.len();
            warnings.push(format!(
                "without rays, {without} of the lights cast no shadows, and the {with} that matter most do; say \
                 `shadows = true` or `false` of a light to choose"
            ));
        }
        warnings
    }
}

/// The light's power that falls on the sphere around the scene, over that sphere's area. A short range
/// counts for the share of the scene that it reaches.
pub fn importance(light: &Light, bounds: &Bounds) -> f64 {
    let brightness = f64::from(light.color.element_sum()) * f64::from(light.intensity);
    let cone_of = |cosine: f64| TAU * (1.0 - cosine);
    let cone = match light.kind {
        LightKind::Ambient => return PI * brightness,
        LightKind::Rectangle | LightKind::Disc => PI,
        LightKind::Directional => return brightness / 4.0,
        LightKind::Point => cone_of(-1.0),
        LightKind::Spot => cone_of(f64::from(light.outer_angle).to_radians().cos()),
    };
    if light.reach().is_some_and(|range| bounds.distance_to(light.position) > range.into()) {
        return 0.0;
    }
    let radius = bounds.radius().max(f64::MIN_POSITIVE.sqrt());
    // From far away the scene takes pi r^2 / d^2 of the directions, and from inside all of them.
    let filled = (PI * radius * radius / light.position.distance_squared(bounds.center())).min(cone_of(-1.0));
    let reached = light.reach().map_or(1.0, |range| (f64::from(range) / radius).powi(2).min(1.0));
    reached * brightness * cone.min(filled) / (4.0 * PI * radius * radius)
}
