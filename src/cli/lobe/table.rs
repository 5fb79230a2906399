//! The plots' numbers, as CSV.

use super::measure::Measured;
use anyhow::Result;
use burnish::scene::printable;

pub fn csv(lobes: &[Measured]) -> Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["material", "shading", "quantity", "degrees", "red", "green", "blue"])?;
    for lobe in lobes {
        let name = as_text(&lobe.material);
        for (quantity, curve) in [
            ("brdf", &lobe.slice),
            ("distribution", &lobe.distribution),
            ("masking", &lobe.masking),
            ("fresnel", &lobe.fresnel),
            ("reflectance", &lobe.reflectance),
            ("albedo", &lobe.albedo),
        ] {
            for (degrees, value) in curve {
                table.serialize((&name, lobe.shading, quantity, degrees, value.x, value.y, value.z))?;
            }
        }
    }
    Ok(table.into_inner()?)
}

/// A spreadsheet would run a name such as `=1+1` as a formula.
fn as_text(name: &str) -> String {
    let name = printable(name);
    if name.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{name}") } else { name }
}
