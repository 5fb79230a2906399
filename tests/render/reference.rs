//! The shaders against tables from Mitsuba, MaterialX and a float64 evaluation of the material model.
//! `tests/reference/README.md` says how each was made.

use crate::{
    albedo,
    support::{assert_close, direction, evaluate, pbr},
};
use burnish::{
    lobe::{Query, Terms},
    scene::{KeyKind, Material, Shading},
};
use glam::Vec3;
use std::{collections::BTreeMap, fs, path::Path};

/// Relative, for other programs' values in 32-bit floats.
const FLOAT: f32 = 1e-3;

#[derive(Debug)]
struct Row(BTreeMap<String, String>);

impl Row {
    fn precise(&self, column: &str) -> f64 {
        self.0[column].parse().unwrap()
    }

    fn number(&self, column: &str) -> f32 {
        self.precise(column) as f32
    }

    fn direction(&self, name: &str) -> Vec3 {
        Vec3::from(["x", "y", "z"].map(|axis| self.number(&format!("{name}{axis}")))).normalize()
    }

    fn color(&self, prefix: &str) -> Vec3 {
        ["r", "g", "b"].map(|part| self.number(&format!("{prefix}{part}"))).into()
    }

    #[track_caller]
    fn check(&self, column: &str, found: f32, relative: f32, absolute: f32) {
        assert_close(Vec3::splat(found), Vec3::splat(self.number(column)), relative, absolute, (column, self));
    }

    /// The material whose lobe has this row's `ax` and `ay`.
    fn lobe(&self) -> Material {
        let ax = self.number("ax");
        let ay = self.number("ay");
        Material { roughness: (ax * ay).powf(0.25), anisotropy: (1.0 - ay / ax) / 0.9, ..Material::default() }
    }

    /// `base` as the metal with this row's `n` and `k` (Gulbrandsen 2014).
    fn metal(&self, base: Material) -> Material {
        let n = self.precise("n");
        let k = self.precise("k");
        let r = ((n - 1.0).powi(2) + k * k) / ((n + 1.0).powi(2) + k * k);
        let most = (1.0 + r.sqrt()) / (1.0 - r.sqrt());
        let least = (1.0 - r) / (1.0 + r);
        let edge_tint = Vec3::splat(((most - n) / (most - least)) as f32);
        Material { metallic: 1.0, base_color: Vec3::splat(r as f32), edge_tint, ..base }
    }
}

fn table(name: &str) -> Vec<Row> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reference");
    let text = fs::read_to_string(folder.join(name)).unwrap();
    let mut lines = text.lines().map(|line| line.split(',').map(String::from));
    let columns = lines.next().unwrap();
    let rows = Vec::from_iter(lines.map(|cells| Row(columns.clone().zip(cells).collect())));
    assert!(!rows.is_empty(), "{name} is empty");
    rows
}

/// By their numbers.
fn materials() -> BTreeMap<String, Material> {
    let read = |row: Row| {
        let mut material = Material::default();
        for key in Material::KEYS {
            if row.0.contains_key(key.name) {
                key.set(&mut material, row.number(key.name).into()).unwrap();
            } else if key.kind == KeyKind::Color && row.0.contains_key(&format!("{}_r", key.name)) {
                key.set(&mut material, row.color(&format!("{}_", key.name)).into()).unwrap();
            }
        }
        (row.0["material"].clone(), material)
    };
    table("materials.csv").into_iter().map(read).collect()
}

fn terms(material: &Material, l: Vec3, v: Vec3) -> Terms {
    evaluate(&[pbr(material, l, v)])[0]
}

#[test]
fn distributions_and_masking_match_mitsuba() {
    for row in table("mitsuba_microfacet.csv") {
        let material = row.lobe();
        let h = row.direction("h");
        row.check("ggx_d", terms(&material, h, h).distribution, FLOAT, 0.0);
        row.check("g1", terms(&material, row.direction("w"), Vec3::Z).masking, FLOAT, 0.0);
        if !row.0["beckmann_d"].is_empty() {
            let found = evaluate(&[Query { shading: Shading::CookTorrance, ..pbr(&material, h, h) }])[0];
            row.check("beckmann_d", found.distribution, FLOAT, f32::MIN_POSITIVE);
        }
    }
}

#[test]
fn conductor_fresnel_matches_mitsuba() {
    for row in table("mitsuba_fresnel.csv") {
        let v = direction(row.number("cos"), 0.0);
        row.check("f", terms(&row.metal(Material::default()), v.with_x(-v.x), v).fresnel.x, FLOAT, 0.0);
    }
}

#[test]
fn the_metal_lobe_matches_mitsuba() {
    for row in table("mitsuba_lobe.csv") {
        let l = row.direction("l");
        let found = terms(&row.metal(row.lobe()), l, Vec3::Z);
        row.check("dvf", found.distribution * found.masking * found.fresnel.x / (4.0 * l.z), FLOAT, 0.0);
    }
}

#[test]
fn index_masking_and_sheen_match_materialx() {
    for row in table("materialx_terms.csv") {
        let material = Material {
            base_color: Vec3::splat(row.number("reflectivity")),
            edge_tint: Vec3::splat(row.number("edge_tint")),
            roughness: row.number("alpha").sqrt(),
            sheen_roughness: row.number("sheen_roughness"),
            ..Material::default()
        };
        let [nl, nv, nh] = ["nl", "nv", "nh"].map(|column| row.precise(column));
        let l_dot_v = ((nl + nv) / nh).powi(2) / 2.0 - 1.0;
        let azimuth = ((l_dot_v - nl * nv) / ((1.0 - nl * nl) * (1.0 - nv * nv)).sqrt()).clamp(-1.0, 1.0).acos();
        let found = terms(&material, direction(nl as f32, azimuth as f32), direction(nv as f32, 0.0));
        row.check("n", found.index.x, FLOAT, 0.0);
        row.check("k", found.extinction.x, FLOAT, 0.0);
        row.check("g", found.masking, FLOAT, 0.0);
        row.check("sheen", found.sheen, FLOAT, 0.0);
    }
}

fn check_brdf(name: &str, relative: f32, absolute: f32) {
    let materials = materials();
    let rows = table(name);
    let query = |row: &Row| Query {
        material: &materials[&row.0["material"]],
        shading: row.0["shading"].parse().unwrap(),
        l: row.direction("l"),
        v: row.direction("v"),
    };
    for (row, found) in rows.iter().zip(evaluate(&Vec::from_iter(rows.iter().map(query)))) {
        assert_close(found.value, row.color(""), relative, absolute, row);
    }
}

#[test]
fn the_layered_brdf_matches_the_float64_model() {
    check_brdf("brdf_pbr.csv", 0.03, 0.003);
}

#[test]
fn the_comparison_models_match_the_float64_model() {
    check_brdf("brdf_models.csv", 0.002, 1e-6);
}

#[test]
fn ambient_response_and_albedo_match_the_float64_model() {
    let materials = materials();
    for row in table("ambient.csv") {
        let material = &materials[&row.0["material"]];
        let v = row.direction("v");
        assert_close(terms(material, v, v).albedo, row.color("a_"), 0.0, 0.03 + 0.07 * material.metallic, &row);
        assert_close(albedo::integrate(material, v), row.color("albedo_"), 0.0, 0.02, &row);
    }
}

#[test]
fn the_ggx_albedo_fits_match_their_integrals() {
    for row in table("albedo_ggx.csv") {
        let roughness = row.number("roughness");
        let anisotropy = row.number("anisotropy");
        let w = direction(row.number("nw"), row.number("azimuth").to_radians());
        let found = terms(&Material { roughness, anisotropy, ..Material::default() }, w, w);
        row.check("m", found.missed, 0.0, 0.015);
        row.check("m", found.missed, 0.25, 0.003);
        row.check("b", found.edge, 0.0, 0.015);
        row.check("mean_m", found.mean_missed, 0.0, 0.005);
        row.check("mean_b", found.mean_edge, 0.0, 0.005);
    }
}

#[test]
fn the_sheen_albedo_fit_matches_its_integral() {
    for row in table("albedo_sheen.csv") {
        let material = Material { sheen_roughness: row.number("sheen_roughness"), ..Material::default() };
        let w = direction(row.number("nw"), 0.0);
        row.check("s", terms(&material, w, w).sheen_albedo, 0.0, 0.015);
    }
}
