//! Asks the shaders for all that is plotted of one material under one model. Angles are in degrees.

use anyhow::Result;
use burnish::{
    Renderer,
    lobe::{self, Query, Terms},
    scene::{Material, Shading},
};
use glam::{Quat, Vec3};
use std::f32::consts::{FRAC_PI_2, TAU};

/// The slice's step. It starts from the mirror direction, so it meets the narrowest peak.
const SLICE_STEP: f32 = 0.25;
const ALBEDO_STEP: usize = 3;
/// Half vectors around the normal, and out from it, in the sum for an albedo.
const ALBEDO_SAMPLES: [usize; 2] = [128, 64];
/// The same for the solid lobe's faces.
const SOLID_FACES: [usize; 2] = [96, 48];
/// The least cosine that is evaluated: every BRDF is 0 at the horizon itself.
const HORIZON: f32 = 0.01;

#[derive(Clone, Copy)]
pub struct Lighting {
    /// From the normal.
    pub incidence: f32,
    /// Of the plane of incidence, from the tangent.
    pub azimuth: f32,
}

/// Values for red, green and blue against an angle.
pub type Curve = Vec<(f32, Vec3)>;

/// Directions here have z along the normal, and the light on the side of -x.
pub struct Measured {
    pub material: String,
    pub shading: Shading,
    /// f, in the plane of incidence, against the viewer's angle. The mirror direction is at +incidence.
    pub slice: Curve,
    /// D, G and F along the slice. They are empty for a model that has no such terms, as is `reflectance`.
    pub distribution: Curve,
    pub masking: Curve,
    pub fresnel: Curve,
    /// F for a smooth surface, against the incidence.
    pub reflectance: Curve,
    /// The integral of f cos over the hemisphere, against the incidence.
    pub albedo: Curve,
    /// Directions to the viewer with their f, in spokes from the mirror direction to the horizon.
    pub spokes: Vec<Vec<(Vec3, Vec3)>>,
}

impl Measured {
    pub fn new(renderer: &mut Renderer, material: &Material, shading: Shading, lighting: Lighting) -> Result<Self> {
        let turn = Quat::from_rotation_z(lighting.azimuth.to_radians());
        let mut evaluate = |pairs: &mut dyn Iterator<Item = (Vec3, Vec3)>| {
            let queries = pairs.map(|(l, v)| Query { material, shading, l: turn * l, v: turn * v });
            lobe::evaluate(renderer, &Vec::from_iter(queries))
        };
        let light = in_plane(-lighting.incidence);

        let steps = (180.0 / SLICE_STEP) as i32;
        let views = (-steps..=steps).map(|step| lighting.incidence + SLICE_STEP * step as f32);
        let views = Vec::from_iter(views.filter(|&angle| in_plane(angle).z >= HORIZON));
        let in_slice = evaluate(&mut views.iter().map(|&angle| (light, in_plane(angle))))?;
        let incidences = Vec::from_iter((0..900).map(|tenths| tenths as f32 / 10.0).step_by(5).chain([89.9]));
        let mirrored = evaluate(&mut incidences.iter().map(|&angle| (in_plane(-angle), in_plane(angle))))?;
        let has_terms = has_microfacet_terms(shading);
        let term = |angles: &[f32], terms: &[Terms], part: fn(&Terms) -> Vec3| {
            angles.iter().copied().zip(terms.iter().map(part)).filter(|_| has_terms).collect()
        };

        let mut albedo = Curve::new();
        for angle in (0..90).step_by(ALBEDO_STEP).map(|angle| angle as f32) {
            let light = in_plane(-angle);
            let samples = albedo_samples(in_plane(-angle));
            let terms = evaluate(&mut samples.iter().map(|&(view, _)| (light, view)))?;
            albedo.push((angle, terms.iter().zip(samples).map(|(terms, (_, weight))| terms.value * weight).sum()));
        }

        let [around, out] = SOLID_FACES;
        let corner = |spoke: usize, step: usize| {
            let view = reflected(light, spoke as f32 / around as f32, (step as f32 / out as f32).powi(2)).0;
            view.with_z(view.z.max(HORIZON)).normalize()
        };
        let corners = Vec::from_iter((0..=around).flat_map(|spoke| (0..=out).map(move |step| corner(spoke, step))));
        let values = evaluate(&mut corners.iter().map(|&view| (light, view)))?;
        let corners = Vec::from_iter(corners.into_iter().zip(values.iter().map(|terms| terms.value)));

        Ok(Self {
            material: material.name.clone(),
            shading,
            slice: views.iter().copied().zip(in_slice.iter().map(|terms| terms.value)).collect(),
            distribution: term(&views, &in_slice, |terms| Vec3::splat(terms.distribution)),
            masking: term(&views, &in_slice, |terms| Vec3::splat(terms.masking)),
            fresnel: term(&views, &in_slice, |terms| terms.fresnel),
            reflectance: term(&incidences, &mirrored, |terms| terms.fresnel),
            albedo,
            spokes: corners.chunks(out + 1).map(<[_]>::to_vec).collect(),
        })
    }
}

fn has_microfacet_terms(shading: Shading) -> bool {
    use Shading::*;
    matches!(shading, Pbr | CookTorrance | Karis | Wolfram | HanrahanKrueger)
}

/// The direction at this angle from the normal, towards +x.
pub fn in_plane(degrees: f32) -> Vec3 {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    Vec3::new(sine, 0.0, cosine)
}

/// The light's reflection in a facet that leans `around` turns from +x, by the share `out` of the tilt that would
/// send it to the horizon. With it comes the solid angle of reflections for each unit of `around` times `out`.
fn reflected(light: Vec3, around: f32, out: f32) -> (Vec3, f32) {
    let heading = glam::Vec2::from_angle(TAU * around);
    let steepest = (FRAC_PI_2 + heading.dot(light.truncate()).atan2(light.z)) / 2.0;
    let (sine, cosine) = (steepest * out).sin_cos();
    let h = (heading * sine).extend(cosine);
    (2.0 * light.dot(h) * h - light, 4.0 * light.dot(h) * sine * steepest * TAU)
}

/// Directions, and weights that include the cosine. The cube crowds them into a mirror's peak, 0.1 degrees wide.
fn albedo_samples(light: Vec3) -> Vec<(Vec3, f32)> {
    let [around, out] = ALBEDO_SAMPLES;
    let sample = |index: usize| {
        let root = ((index % out) as f32 + 0.5) / out as f32;
        let (view, density) = reflected(light, ((index / out) as f32 + 0.5) / around as f32, root.powi(3));
        (view, view.z * density * 3.0 * root * root / (around * out) as f32)
    };
    (0..around * out).map(sample).collect()
}
