//! `burnish devices`.

use anyhow::{Result, ensure};
use burnish::DeviceInfo;
use std::io::{self, Write};

pub fn run() -> Result<()> {
    let devices = burnish::devices()?;
    ensure!(
        !devices.is_empty(),
        "no Vulkan device. Install your GPU's driver, or Mesa's software one (on Debian and Ubuntu: apt install \
         mesa-vulkan-drivers)"
    );
    for DeviceInfo { index, name, kind, driver, vulkan, unusable } in devices {
        let verdict = unusable.map_or("usable".into(), |reason| format!("unusable: {reason}"));
        writeln!(io::stdout(), "{index}: {name} ({kind}; {driver}; Vulkan {vulkan}): {verdict}")?;
    }
    Ok(())
}
