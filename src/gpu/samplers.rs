//! The device's few samplers.

use super::{Resource, adapter::Adapter, error::Explain};
use anyhow::Result;
use ash::vk::{self, Filter, SamplerAddressMode as Address};

/// A sampler that a shader takes apart from any image.
#[derive(Clone, Copy, Default)]
pub struct Sampler(pub(super) vk::Sampler);

impl Sampler {
    pub fn resource(&self) -> Resource<'_> {
        Resource::Sampler(*self)
    }
}

/// For a material's maps.
#[derive(Clone, Copy, Default)]
pub struct MapSamplers {
    pub repeating: Sampler,
    pub clamping: Sampler,
}

#[derive(Default)]
pub struct Samplers {
    pub(super) nearest: Sampler,
    pub(super) linear: Sampler,
    pub(super) panorama: Sampler,
    /// For shadow maps: how much of a texel's neighbourhood is no nearer to the light than the reference.
    pub(super) compare: Sampler,
    pub trilinear: MapSamplers,
    /// Trilinear, on a device that has no such filter.
    pub anisotropic: MapSamplers,
    all: Vec<vk::Sampler>,
}

impl Samplers {
    /// If it fails, those that were made are still destroyed with the rest.
    pub(super) fn create(&mut self, device: &ash::Device, adapter: &Adapter) -> Result<()> {
        let base = |filter, address| {
            vk::SamplerCreateInfo::default()
                .mag_filter(filter)
                .min_filter(filter)
                .address_mode_u(address)
                .address_mode_v(address)
                .address_mode_w(address)
                .max_lod(vk::LOD_CLAMP_NONE)
        };
        let trilinear = |address| base(Filter::LINEAR, address).mipmap_mode(vk::SamplerMipmapMode::LINEAR);
        let anisotropic = |address| {
            trilinear(address)
                .anisotropy_enable(adapter.features.sampler_anisotropy == vk::TRUE)
                .max_anisotropy(adapter.limits.max_sampler_anisotropy.min(16.0))
        };
        let compare = base(Filter::LINEAR, Address::CLAMP_TO_EDGE)
            .compare_enable(true)
            .compare_op(vk::CompareOp::GREATER_OR_EQUAL);

        let mut create = |info| {
            let raw = unsafe { device.create_sampler(&info, None) }.explain("create a sampler")?;
            self.all.push(raw);
            anyhow::Ok(Sampler(raw))
        };
        self.nearest = create(base(Filter::NEAREST, Address::CLAMP_TO_EDGE))?;
        self.linear = create(trilinear(Address::CLAMP_TO_EDGE))?;
        self.panorama = create(trilinear(Address::CLAMP_TO_EDGE).address_mode_u(Address::REPEAT))?;
        self.compare = create(compare)?;
        self.trilinear.repeating = create(trilinear(Address::REPEAT))?;
        self.trilinear.clamping = self.linear;
        self.anisotropic.repeating = create(anisotropic(Address::REPEAT))?;
        self.anisotropic.clamping = create(anisotropic(Address::CLAMP_TO_EDGE))?;
        Ok(())
    }

    pub(super) fn destroy(&mut self, device: &ash::Device) {
        self.all.drain(..).for_each(|sampler| unsafe { device.destroy_sampler(sampler, None) });
    }
}
