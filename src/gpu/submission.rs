//! One command buffer, with all that must live until the device has run it.

use super::{Gpu, PassTime, device::lock, error::Explain};
use anyhow::Result;
use ash::vk;
use std::{any::Any, sync::Arc};

/// A longer run of passes than this is split over several submissions.
pub const MAX_TIMED_PASSES: usize = 127;

pub struct Submission {
    gpu: Arc<Gpu>,
    pub commands: vk::CommandBuffer,
    pub held: Vec<Arc<dyn Any + Send + Sync>>,
    /// The pass that each timestamp starts.
    pub timed: Vec<PassTime>,
    /// Whether it ends a frame, or shows one.
    pub is_last: bool,
    pool: vk::CommandPool,
    fence: vk::Fence,
    timestamps: vk::QueryPool,
    descriptor_pools: Vec<vk::DescriptorPool>,
    sets_allocated: usize,
    in_flight: bool,
}

impl Submission {
    const SETS_PER_POOL: usize = 64;

    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let mut new = Self {
            gpu: gpu.clone(),
            commands: Default::default(),
            held: Vec::new(),
            timed: Vec::new(),
            is_last: false,
            pool: Default::default(),
            fence: Default::default(),
            timestamps: Default::default(),
            descriptor_pools: Vec::new(),
            sets_allocated: 0,
            in_flight: false,
        };
        let task = "create a command buffer";
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.adapter.queue_family);
        let queries = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP);
        unsafe {
            new.pool = gpu.raw.create_command_pool(&pool, None).explain(task)?;
            let one = vk::CommandBufferAllocateInfo::default().command_pool(new.pool).command_buffer_count(1);
            new.commands = gpu.raw.allocate_command_buffers(&one).explain(task)?[0];
            new.fence = gpu.raw.create_fence(&Default::default(), None).explain(task)?;
            let queries = queries.query_count(MAX_TIMED_PASSES as u32 + 1);
            new.timestamps = gpu.raw.create_query_pool(&queries, None).explain(task)?;
        }
        Ok(new)
    }

    /// Starts recording. It must be new or finished.
    pub fn begin(&mut self) -> Result<()> {
        let device = &self.gpu.raw;
        let task = "begin a command buffer";
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        self.sets_allocated = 0;
        unsafe {
            for &pool in &self.descriptor_pools {
                device.reset_descriptor_pool(pool, Default::default()).explain(task)?;
            }
            device.reset_command_pool(self.pool, Default::default()).explain(task)?;
            device.begin_command_buffer(self.commands, &info).explain(task)
        }
    }

    /// Valid until this submission finishes.
    pub fn descriptor_set(&mut self, layout: vk::DescriptorSetLayout) -> Result<vk::DescriptorSet> {
        let device = &self.gpu.raw;
        let task = "allocate descriptors";
        let index = self.sets_allocated / Self::SETS_PER_POOL;
        if index == self.descriptor_pools.len() {
            use vk::DescriptorType as Kind;
            let mut kinds = vec![
                Kind::UNIFORM_BUFFER,
                Kind::STORAGE_BUFFER,
                Kind::SAMPLED_IMAGE,
                Kind::COMBINED_IMAGE_SAMPLER,
                Kind::STORAGE_IMAGE,
                Kind::SAMPLER,
            ];
            kinds.extend(self.gpu.uses_ray_queries().then_some(Kind::ACCELERATION_STRUCTURE_KHR));
            // No program has more than 24 bindings of one kind.
            let size = |ty| vk::DescriptorPoolSize { ty, descriptor_count: 24 * Self::SETS_PER_POOL as u32 };
            let sizes = Vec::from_iter(kinds.into_iter().map(size));
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(Self::SETS_PER_POOL as u32).pool_sizes(&sizes);
            self.descriptor_pools.push(unsafe { device.create_descriptor_pool(&info, None) }.explain(task)?);
        }
        self.sets_allocated += 1;
        let layouts = [layout];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.descriptor_pools[index]);
        Ok(unsafe { device.allocate_descriptor_sets(&info.set_layouts(&layouts)) }.explain(task)?[0])
    }

    pub fn start_timing(&mut self, frame: u64, name: &'static str) {
        if self.timed.is_empty() {
            let count = MAX_TIMED_PASSES as u32 + 1;
            unsafe { self.gpu.raw.cmd_reset_query_pool(self.commands, self.timestamps, 0, count) };
        }
        self.write_timestamp();
        self.timed.push(PassTime { frame, name, ms: 0.0 });
    }

    /// The barrier keeps the next pass from starting early, so that the passes' times sum to the frame's.
    fn write_timestamp(&self) {
        let all = vk::PipelineStageFlags2::ALL_COMMANDS;
        let barrier = [vk::MemoryBarrier2::default().src_stage_mask(all).dst_stage_mask(all)];
        unsafe {
            self.gpu.raw.cmd_write_timestamp2(self.commands, all, self.timestamps, self.timed.len() as u32);
            self.gpu.raw.cmd_pipeline_barrier2(self.commands, &vk::DependencyInfo::default().memory_barriers(&barrier));
        }
    }

    pub fn submit(&mut self, wait: &[vk::SemaphoreSubmitInfo], signal: &[vk::SemaphoreSubmitInfo]) -> Result<()> {
        if !self.timed.is_empty() {
            self.write_timestamp();
        }
        let device = &self.gpu.raw;
        let task = "submit work";
        let commands = [vk::CommandBufferSubmitInfo::default().command_buffer(self.commands)];
        let info = vk::SubmitInfo2::default().command_buffer_infos(&commands);
        let info = info.wait_semaphore_infos(wait).signal_semaphore_infos(signal);
        unsafe {
            device.end_command_buffer(self.commands).explain(task)?;
            device.reset_fences(&[self.fence]).explain(task)?;
            device.queue_submit2(*lock(&self.gpu.queue), &[info], self.fence).explain(task)?;
        }
        self.in_flight = true;
        Ok(())
    }

    /// Waits for the device, lets go of what was held, and adds the passes' times to `times`.
    pub fn finish(&mut self, times: &mut Vec<PassTime>) -> Result<()> {
        let device = &self.gpu.raw;
        unsafe { device.wait_for_fences(&[self.fence], true, u64::MAX) }.explain("finish a frame")?;
        self.in_flight = false;
        self.held.clear();
        if self.timed.is_empty() {
            return Ok(());
        }
        let mut ticks = vec![0u64; self.timed.len() + 1];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        unsafe { device.get_query_pool_results(self.timestamps, 0, &mut ticks, flags) }.explain("read timestamps")?;
        let valid = u64::MAX >> (64 - self.gpu.adapter.timestamp_bits);
        let ms_per_tick = f64::from(self.gpu.adapter.limits.timestamp_period) * 1e-6;
        for (pass, ticks) in self.timed.drain(..).zip(ticks.windows(2)) {
            times.push(PassTime { ms: (ticks[1].wrapping_sub(ticks[0]) & valid) as f64 * ms_per_tick, ..pass });
        }
        Ok(())
    }
}

impl Drop for Submission {
    fn drop(&mut self) {
        let device = &self.gpu.raw;
        unsafe {
            if self.in_flight {
                // This fails only on a lost device, whose objects may be destroyed at once.
                let _ = device.wait_for_fences(&[self.fence], true, u64::MAX);
            }
            self.descriptor_pools.iter().for_each(|&pool| device.destroy_descriptor_pool(pool, None));
            device.destroy_query_pool(self.timestamps, None);
            device.destroy_fence(self.fence, None);
            device.destroy_command_pool(self.pool, None);
        }
    }
}
