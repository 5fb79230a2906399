//! Which devices there are, whether each will do, and which to take.

use super::{
    error::{Explain, INSTALL_A_DRIVER},
    instance::Instance,
};
use anyhow::{Result, bail};
use ash::vk;
use serde::Serialize;
use std::ffi::CStr;

/// In order of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum DeviceKind {
    /// A GPU with memory of its own.
    Discrete,
    /// A GPU that shares the processor's memory.
    Integrated,
    /// A virtual machine's GPU, or one of unknown kind.
    Virtual,
    /// A driver that runs on the processor.
    Software,
}

/// A Vulkan device.
#[derive(Clone, Debug, Serialize)]
pub struct DeviceInfo {
    /// Its place in the loader's list.
    pub index: usize,
    /// The name that its driver gives it.
    pub name: String,
    /// What kind of device it is.
    pub kind: DeviceKind,
    /// The driver's name and version.
    pub driver: String,
    /// The Vulkan version that it supports.
    pub vulkan: String,
    /// Why burnish can't use it, if it can't.
    pub unusable: Option<String>,
}

/// Lists every Vulkan device, usable or not.
pub fn devices() -> Result<Vec<DeviceInfo>> {
    Ok(adapters(&Instance::new(false, &[])?, None)?.into_iter().map(|adapter| adapter.info).collect())
}

#[derive(Clone)]
pub struct Adapter {
    pub raw: vk::PhysicalDevice,
    pub info: DeviceInfo,
    pub limits: vk::PhysicalDeviceLimits,
    pub features: vk::PhysicalDeviceFeatures,
    pub queue_family: u32,
    pub timestamp_bits: u32,
    /// Of one buffer.
    pub most_buffer_bytes: u64,
    /// What a device that is less than Vulkan, as MoltenVK is, can do all the same.
    pub portability: Option<vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'static>>,
    pub reports_statistics: bool,
    pub has_ray_queries: bool,
    pub has_shader_objects: bool,
}

pub const RAY_QUERY_EXTENSIONS: [&CStr; 3] =
    [ash::khr::ray_query::NAME, ash::khr::acceleration_structure::NAME, ash::khr::deferred_host_operations::NAME];

/// The G-buffer pass takes a material's 24 maps and two depths.
const SAMPLED_IMAGES: u32 = 26;

/// The usable device that `wanted` names by index or by part of its name, or else the best one.
pub fn choose(instance: &Instance, wanted: Option<&str>, surface: Option<vk::SurfaceKHR>) -> Result<Adapter> {
    let all = adapters(instance, surface)?;
    let is_wanted = |info: &DeviceInfo| match wanted.map(|text| (text, text.parse::<usize>())) {
        None => true,
        Some((_, Ok(index))) if index < all.len() => index == info.index,
        Some((text, _)) => info.name.to_lowercase().contains(&text.to_lowercase()),
    };
    let candidates = all.iter().filter(|adapter| adapter.info.unusable.is_none() && is_wanted(&adapter.info));
    if let Some(best) = candidates.min_by_key(|adapter| adapter.info.kind) {
        return Ok(best.clone());
    }
    let list: String = all
        .iter()
        .map(|Adapter { info, .. }| {
            format!("\n  {}: {}, {}", info.index, info.name, info.unusable.as_deref().unwrap_or("usable"))
        })
        .collect();
    match wanted {
        Some(text) => bail!("no usable device matches {text:?}. Give --device one of these, or leave it out:{list}"),
        None => bail!("no usable Vulkan device. {INSTALL_A_DRIVER}{list}"),
    }
}

fn adapters(instance: &Instance, surface: Option<vk::SurfaceKHR>) -> Result<Vec<Adapter>> {
    let all = unsafe { instance.raw.enumerate_physical_devices() }.explain("list the devices")?;
    Ok(all.into_iter().enumerate().map(|(index, raw)| describe(instance, index, raw, surface)).collect())
}

fn describe(instance: &Instance, index: usize, raw: vk::PhysicalDevice, surface: Option<vk::SurfaceKHR>) -> Adapter {
    let properties = unsafe { instance.raw.get_physical_device_properties(raw) };
    let features = unsafe { instance.raw.get_physical_device_features(raw) };
    let version = (vk::api_version_major(properties.api_version), vk::api_version_minor(properties.api_version));
    let mut driver = vk::PhysicalDeviceDriverProperties::default();
    let mut subgroup = vk::PhysicalDeviceSubgroupProperties::default();
    let mut maintenance = vk::PhysicalDeviceMaintenance4Properties::default();
    let extensions = unsafe { instance.raw.enumerate_device_extension_properties(raw) }.unwrap_or_default();
    let offers = |name| extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
    let mut portability = None;
    if version >= (1, 2) {
        let mut more = vk::PhysicalDeviceProperties2::default().push_next(&mut driver).push_next(&mut subgroup);
        if version >= (1, 3) {
            more = more.push_next(&mut maintenance);
        }
        unsafe { instance.raw.get_physical_device_properties2(raw, &mut more) };
        portability = offers(ash::khr::portability_subset::NAME).then(|| portability_features(instance, raw));
    }

    let presents = |family: usize| {
        let surfaces = ash::khr::surface::Instance::new(&instance.entry, &instance.raw);
        surface.is_none_or(|surface| {
            unsafe { surfaces.get_physical_device_surface_support(raw, family as u32, surface) }.unwrap_or(false)
        })
    };
    let families = unsafe { instance.raw.get_physical_device_queue_family_properties(raw) };
    let draws =
        |family: usize| families[family].queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE);
    let queue_family = (0..families.len()).find(|&family| draws(family) && presents(family));

    let vulkan = format!("{}.{}", version.0, version.1);
    let needs = [
        (version >= (1, 3), format!("Vulkan 1.3 (it has {vulkan})")),
        ((0..families.len()).any(draws), "a queue for graphics and compute".into()),
        (queue_family.is_some(), "a way to show pictures on this display".into()),
        (subgroup.supported_operations.contains(vk::SubgroupFeatureFlags::VOTE), "subgroup votes".into()),
        (properties.limits.max_per_stage_descriptor_sampled_images >= SAMPLED_IMAGES, "26 images a stage".into()),
        (portability.is_none_or(|it| it.mutable_comparison_samplers == vk::TRUE), "mutableComparisonSamplers".into()),
        (features.independent_blend == vk::TRUE, "independentBlend".into()),
        (features.multi_draw_indirect == vk::TRUE, "multiDrawIndirect".into()),
        (features.draw_indirect_first_instance == vk::TRUE, "drawIndirectFirstInstance".into()),
        (features.full_draw_index_uint32 == vk::TRUE, "fullDrawIndexUint32".into()),
        (features.shader_storage_image_write_without_format == vk::TRUE, "shaderStorageImageWriteWithoutFormat".into()),
    ];
    let text = |text: Result<&CStr, _>| text.map(|text| text.to_string_lossy().into_owned()).unwrap_or_default();
    let info = DeviceInfo {
        index,
        name: text(properties.device_name_as_c_str()),
        kind: match properties.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::Discrete,
            vk::PhysicalDeviceType::INTEGRATED_GPU => DeviceKind::Integrated,
            vk::PhysicalDeviceType::CPU => DeviceKind::Software,
            _ => DeviceKind::Virtual,
        },
        driver: format!("{} {}", text(driver.driver_name_as_c_str()), text(driver.driver_info_as_c_str())),
        vulkan,
        unusable: needs.into_iter().find(|(met, _)| !met).map(|(_, need)| format!("lacks {need}")),
    };
    Adapter {
        raw,
        info,
        limits: properties.limits,
        features,
        queue_family: queue_family.unwrap_or(0) as u32,
        timestamp_bits: queue_family.map_or(0, |family| families[family].timestamp_valid_bits),
        most_buffer_bytes: maintenance.max_buffer_size,
        portability,
        reports_statistics: offers(ash::khr::pipeline_executable_properties::NAME),
        // A device that has an extension has its main feature, and with these also `bufferDeviceAddress`.
        has_ray_queries: RAY_QUERY_EXTENSIONS.into_iter().all(offers),
        has_shader_objects: offers(ash::ext::shader_object::NAME),
    }
}

fn portability_features(
    instance: &Instance,
    raw: vk::PhysicalDevice,
) -> vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'static> {
    let mut offered = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
    let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut offered);
    unsafe { instance.raw.get_physical_device_features2(raw, &mut all) };
    offered
}
