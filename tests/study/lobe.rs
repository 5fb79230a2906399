//! `burnish lobe`.

use crate::support::*;
use burnish::scene::presets;
use glam::Vec3;
use std::f32::consts::PI;

/// Material, shading, quantity, degrees and value.
type Row = (String, String, String, f32, [f32; 3]);

struct Table(Vec<Row>);

impl Table {
    fn of(folder: &Folder, arguments: &str) -> Self {
        folder.run(&format!("lobe {arguments} --validate -o lobe.csv"));
        Self(csv::Reader::from_path(folder.path("lobe.csv")).unwrap().deserialize().map(Result::unwrap).collect())
    }

    fn curve(&self, shading: &str, quantity: &str) -> Vec<(f32, Vec3)> {
        self.0.iter().filter(|row| row.1 == shading && row.2 == quantity).map(|row| (row.3, row.4.into())).collect()
    }

    fn at(&self, shading: &str, quantity: &str, degrees: f32) -> Vec3 {
        self.curve(shading, quantity).into_iter().find(|(angle, _)| *angle == degrees).unwrap().1
    }
}

#[test]
fn lambert_has_its_base_colour_as_albedo_and_no_microfacet_terms() {
    let table = Table::of(&Folder::new(), "default --set base_color=[0.2,0.5,1] --set render.shading=lambert");
    let color = Vec3::new(0.2, 0.5, 1.0);
    for degrees in [0.0, 45.0, 87.0] {
        assert_close(table.at("lambert", "albedo", degrees), color, 2e-3, 0.0, degrees);
        assert_close(table.at("lambert", "brdf", -degrees), color / PI, 1e-5, 0.0, degrees);
    }
    assert_eq!(table.curve("lambert", "distribution"), []);
}

#[test]
fn the_albedo_shows_which_models_keep_energy() {
    let white_metal = "default --set base_color=1 --set metallic=1 --shading pbr,wolfram --set roughness";
    let mirror = Table::of(&Folder::new(), &format!("{white_metal}=0"));
    let rough = Table::of(&Folder::new(), &format!("{white_metal}=1"));
    for degrees in [0.0, 60.0, 84.0] {
        assert_close(mirror.at("pbr", "albedo", degrees), Vec3::ONE, 0.01, 0.0, degrees);
        assert_close(rough.at("pbr", "albedo", degrees), Vec3::ONE, 0.01, 0.0, degrees);
    }
    // One bounce off GGX facets of alpha 1, head-on.
    assert_close(rough.at("wolfram", "albedo", 0.0), Vec3::splat(1.0 - 2f32.ln()), 0.01, 0.0, "one bounce");
}

#[test]
fn the_terms_multiply_to_the_lobe_which_peaks_at_the_mirror_direction() {
    let table = Table::of(&Folder::new(), "gold --shading wolfram --incidence 30");
    let term = |quantity, degrees| table.at("wolfram", quantity, degrees);
    for view in [-20f32, 30.0, 70.0] {
        let product = term("distribution", view) * term("masking", view) * term("fresnel", view);
        let cosines = 4.0 * 30f32.to_radians().cos() * view.to_radians().cos();
        assert_close(term("brdf", view), product / cosines, 1e-3, 0.0, view);
    }
    let peak = table.curve("wolfram", "distribution").into_iter().max_by(|a, b| a.1.x.total_cmp(&b.1.x));
    assert_eq!(peak.unwrap().0, 30.0);
    assert_close(term("reflectance", 0.0), presets::preset("gold").unwrap().base_color, 1e-3, 0.0, "head-on");
}

#[test]
fn an_anisotropic_lobe_is_wider_along_the_tangent() {
    let off_peak = |options| Table::of(&Folder::new(), &format!("brushed-steel {options}")).at("pbr", "brdf", 10.0).x;
    assert!(off_peak("") > 5.0 * off_peak("--azimuth 90"));
}

#[test]
fn materials_come_from_libraries_and_tables_and_their_names_stay_text() {
    let folder = Folder::new();
    folder.write("card.obj", format!("mtllib card.mtl\nusemtl =A1,\"x\"\n{}", card_obj(UPRIGHT)));
    folder.write("card.mtl", "newmtl =A1,\"x\"\nKd 1 0 0\n");
    folder.write("unused.toml", "materials.paint.base_color = [0, 1, 0]");
    let table = Table::of(&folder, "=A1,\"x\" paint --scene card.obj --scene unused.toml --shading lambert");
    for (name, color) in [("'=A1,\"x\"", Vec3::X), ("paint", Vec3::Y)] {
        let row = table.0.iter().find(|row| row.0 == name && row.2 == "brdf").unwrap();
        assert_close(row.4.into(), color / PI, 1e-5, 0.0, name);
    }
}

#[test]
fn a_plot_has_the_size_asked_for_and_a_colour_for_each_lobe() {
    let folder = Folder::new();
    let orange_pixels = |materials: &str| {
        folder.run(&format!("lobe {materials} --size 800x500 -o plot.png"));
        let plot = folder.open("plot.png").into_rgb8();
        assert_eq!(plot.dimensions(), (800, 500));
        plot.pixels().filter(|pixel| pixel[0] > 240 && (110..145).contains(&pixel[1]) && pixel[2] < 50).count()
    };
    assert!(orange_pixels("gold") < 20 && orange_pixels("gold velvet") > 200);
}

#[test]
fn bad_usage_leaves_the_output_as_it_was() {
    let folder = Folder::new();
    folder.write("old.png", "old");
    for (arguments, words) in [
        ("glod -o old.png", &["glod", "gold"][..]),
        ("gold -o old.exr", &[".csv"]),
        ("gold -o old.png --set roughness=2", &["roughness", "0 to 1"]),
        ("gold -o old.png --set ruoghness=1", &["roughness"]),
        ("gold -o old.png --set materials.iron.coat=1", &["iron"]),
        ("gold -o old.png --incidence 90", &["0 to 89"]),
        ("gold -o old.png --size 99999x5", &["--size"]),
        ("gold iron tin -o old.png", &["tin"]),
        ("gold iron clay -o old.png --shading pbr,ward,karis,phong", &["12"]),
    ] {
        assert_refused(2, &mut folder.command(&format!("lobe {arguments}")), words);
    }
    assert_eq!(folder.read("old.png"), b"old");
}
