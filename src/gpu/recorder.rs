//! Records passes in call order, with the barriers between them.

use super::{
    Buffer, Gpu, Image, ImageSpec, PassLog, PassTime, Resource, Sampler, Shader, Shape, SlotKind,
    buffer::{Arena, Span},
    device::lock,
    hazard::Use,
    log::Touched,
    pipeline::Recipe,
    pool::Pool,
    submission::{MAX_TIMED_PASSES, Submission},
};
use anyhow::{Result, ensure};
use ash::vk;
use bytemuck::Pod;
use glam::UVec3;
use std::{
    collections::VecDeque,
    ffi::CString,
    sync::Arc,
    time::{Duration, Instant},
};

/// How many frames the device may have before it while the next is recorded.
pub const IN_FLIGHT: usize = 2;
/// A frame is recorded without waiting for the device, unless it is cut into more pieces than this.
const MOST_SUBMISSIONS: usize = 256;
/// What an invocation of an ordinary pass counts as. See `Tuning::work_per_submission`.
const WORK_PER_THREAD: u64 = 8;

pub struct Recorder {
    pub(super) gpu: Arc<Gpu>,
    pub(super) current: Submission,
    in_flight: VecDeque<Submission>,
    spare: Vec<Submission>,
    pub(super) arena: Arena,
    /// What the current submission copies out of the arena.
    pub(super) staged_bytes: usize,
    pub(super) pool: Pool,
    /// In the current submission.
    work: u64,
    frame: u64,
    pass: Option<&'static str>,
    image_barriers: Vec<vk::ImageMemoryBarrier2<'static>>,
    buffer_barriers: Vec<vk::BufferMemoryBarrier2<'static>>,
    /// Whether passes are timed, which keeps them from overlapping.
    pub timing: bool,
    /// The times of the passes that have finished. The caller drains it.
    pub times: Vec<PassTime>,
    /// The time spent waiting for the device.
    pub waited: Duration,
    /// While this is `Some`, each pass is added to it.
    pub log: Option<Vec<PassLog>>,
}

impl Recorder {
    pub fn new(gpu: Arc<Gpu>) -> Result<Self> {
        let mut current = Submission::new(&gpu)?;
        current.begin()?;
        Ok(Self {
            gpu,
            current,
            in_flight: VecDeque::new(),
            spare: Vec::new(),
            arena: Arena::default(),
            staged_bytes: 0,
            pool: Pool::default(),
            work: 0,
            frame: 0,
            pass: None,
            image_barriers: Vec::new(),
            buffer_barriers: Vec::new(),
            timing: false,
            times: Vec::new(),
            waited: Duration::ZERO,
            log: None,
        })
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        &self.gpu
    }

    /// The number of frames ended so far.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Data for this frame, which shaders may read but not write.
    pub fn upload<T: Pod>(&mut self, name: &'static str, data: &[T]) -> Result<Buffer<T>> {
        self.arena.push(&self.gpu, name, data)
    }

    /// Runs a compute shader on at least `threads` invocations, as a pass named after it. Along an axis whose group
    /// size is part of the variant, `threads` counts whole groups.
    pub fn dispatch<S: Shader>(&mut self, threads: UVec3, variant: S::Variant, push: S::Push, shader: S) -> Result<()> {
        let program = S::PROGRAM;
        let groups: [u32; 3] = std::array::from_fn(|axis| threads[axis].div_ceil(program.group_size[axis]));
        let most = self.gpu.adapter.limits.max_compute_work_group_count;
        ensure!(
            groups.iter().zip(most).all(|(&n, most)| n <= most),
            "{} has too much work for this device",
            program.name
        );

        let threads_per_group = u64::from(program.group_size.iter().product::<u32>());
        self.make_room_for(UVec3::from(groups).as_u64vec3().element_product() * threads_per_group * WORK_PER_THREAD)?;
        self.prepare_dispatch(variant, push, shader, None)?;
        unsafe { self.gpu.raw.cmd_dispatch(self.current.commands, groups[0], groups[1], groups[2]) };
        Ok(())
    }

    /// The same, on as many groups as the first three words of `arguments` say when the device gets there.
    pub fn dispatch_indirect<S: Shader, T: Pod>(
        &mut self,
        arguments: &Buffer<T>,
        variant: S::Variant,
        push: S::Push,
        shader: S,
    ) -> Result<()> {
        let span = &arguments.span;
        self.prepare_dispatch(variant, push, shader, Some(span))?;
        unsafe { self.gpu.raw.cmd_dispatch_indirect(self.current.commands, span.memory.raw, span.offset) };
        Ok(())
    }

    fn prepare_dispatch<S: Shader>(
        &mut self,
        variant: S::Variant,
        push: S::Push,
        shader: S,
        arguments: Option<&Span>,
    ) -> Result<()> {
        let recipe = Recipe { program: S::PROGRAM, constants: S::constants(&variant), graphics: None };
        // The device can get on with the passes before this one while it compiles.
        let pipeline = self.gpu.clone().pipeline(recipe, || self.submit())?;
        self.begin_pass(S::PROGRAM.name)?;
        self.bind(&shader)?;
        if let Some(arguments) = arguments {
            self.use_buffer(arguments, Use::COMMANDS);
        }
        self.flush_barriers();
        self.push::<S>(self.gpu.layout(S::PROGRAM)?.pipeline, &push);
        self.count_command(0);
        self.gpu.bind_compiled(self.current.commands, S::PROGRAM, pipeline);
        Ok(())
    }

    /// Goes before a long piece of work, and starts a new submission if the system's watchdog might not allow that
    /// much more. `Tuning::work_per_submission` gives the unit.
    pub fn make_room_for(&mut self, work: u64) -> Result<()> {
        if self.work > 0 && self.work + work > self.gpu.tuning.work_per_submission {
            self.submit()?;
        }
        self.work += work;
        Ok(())
    }

    /// Sends off what has been recorded.
    pub fn submit(&mut self) -> Result<()> {
        self.send(&[], &[], false)
    }

    /// Submits, and closes the frame.
    pub fn end_frame(&mut self) -> Result<()> {
        self.submit_last(&[], &[])?;
        self.close_frame();
        Ok(())
    }

    /// Submits and waits for everything. Fails if the validation layer has complained.
    pub fn finish(&mut self) -> Result<()> {
        self.submit()?;
        self.wait_until(0)?;
        self.gpu.complaints().check()
    }

    /// Frees the targets that this frame had no use for.
    pub fn close_frame(&mut self) {
        self.pool.keep_those_of(self.frame);
        self.frame += 1;
    }

    /// Submits the end of a frame, and waits for the frame that is `IN_FLIGHT` before it.
    pub(super) fn submit_last(
        &mut self,
        wait: &[vk::SemaphoreSubmitInfo],
        signal: &[vk::SemaphoreSubmitInfo],
    ) -> Result<()> {
        self.send(wait, signal, true)
    }

    fn send(
        &mut self,
        wait: &[vk::SemaphoreSubmitInfo],
        signal: &[vk::SemaphoreSubmitInfo],
        is_last: bool,
    ) -> Result<()> {
        self.end_pass();
        self.staged_bytes = 0;
        self.work = 0;
        self.current.is_last = is_last;
        self.current.submit(wait, signal)?;
        let mut earlier_ends = self.in_flight.iter().rev().enumerate().filter(|(_, earlier)| earlier.is_last);
        let too_old = earlier_ends.nth(IN_FLIGHT - 1).filter(|_| is_last);
        self.wait_until(too_old.map_or(MOST_SUBMISSIONS, |(newer, _)| newer))?;
        let mut next = self.spare.pop().map_or_else(|| Submission::new(&self.gpu), Ok)?;
        next.begin()?;
        self.in_flight.push_back(std::mem::replace(&mut self.current, next));
        Ok(())
    }

    /// The submissions that nothing has waited for yet.
    #[cfg(test)]
    pub fn unfinished(&self) -> usize {
        self.in_flight.len()
    }

    /// Waits until no more than `left` submissions are unfinished.
    pub fn wait_until(&mut self, left: usize) -> Result<()> {
        let start = Instant::now();
        for mut submission in self.in_flight.drain(..self.in_flight.len().saturating_sub(left)) {
            submission.finish(&mut self.times)?;
            self.spare.push(submission);
        }
        self.waited += start.elapsed();
        Ok(())
    }

    /// Commands in a row under one name are one pass.
    pub(super) fn begin_pass(&mut self, name: &'static str) -> Result<()> {
        if self.pass == Some(name) {
            return Ok(());
        }
        self.end_pass();
        if self.timing && self.gpu.adapter.timestamp_bits > 0 {
            if self.current.timed.len() == MAX_TIMED_PASSES {
                self.submit()?;
            }
            self.current.start_timing(self.frame, name);
        }
        if let Some(debug) = &self.gpu.debug {
            let name = CString::new(name)?;
            let label = vk::DebugUtilsLabelEXT::default().label_name(&name);
            unsafe { debug.cmd_begin_debug_utils_label(self.current.commands, &label) };
        }
        if let Some(log) = &mut self.log {
            log.push(PassLog { name, ..Default::default() });
        }
        self.pass = Some(name);
        Ok(())
    }

    fn end_pass(&mut self) {
        if let (Some(_), Some(debug)) = (self.pass.take(), &self.gpu.debug) {
            unsafe { debug.cmd_end_debug_utils_label(self.current.commands) };
        }
    }

    /// Notes the use of each of the shader's resources, and binds them as set 0.
    pub(super) fn bind<S: Shader>(&mut self, shader: &S) -> Result<()> {
        let gpu = self.gpu.clone();
        let program = S::PROGRAM;
        let layout = gpu.layout(program)?;
        let set = self.current.descriptor_set(layout.bindings)?;
        let resources = shader.resources();
        // A shader can change an image of any format in place by taking it twice: to fetch from, and to store to.
        let is_also_written = |image: &Image| {
            let mut written =
                program.slots.iter().zip(&resources).filter(|(slot, _)| slot.kind == SlotKind::WriteImage);
            written.any(|(_, other)| matches!(other, Resource::Image(it) if Arc::ptr_eq(&it.memory, &image.memory)))
        };
        for (slot, resource) in program.slots.iter().zip(&resources) {
            let mut usage = slot.kind.use_in(program);
            let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(slot.binding);
            let write = write.descriptor_type(slot.kind.descriptor_type());
            match resource {
                Resource::Buffer(span) => {
                    let most = u64::from(gpu.adapter.limits.max_storage_buffer_range);
                    ensure!(span.size <= most, "{} needs more than this device's {} MB buffers", span.name, most >> 20);
                    self.use_buffer(span, usage);
                    let info =
                        [vk::DescriptorBufferInfo { buffer: span.memory.raw, offset: span.offset, range: span.size }];
                    unsafe { gpu.raw.update_descriptor_sets(&[write.buffer_info(&info)], &[]) };
                }
                Resource::Image(image) => {
                    if slot.kind == SlotKind::Fetch && is_also_written(image) {
                        usage.layout = vk::ImageLayout::GENERAL;
                    } else {
                        self.use_image(image, usage);
                    }
                    let Sampler(sampler) = match slot.kind {
                        SlotKind::Compare => gpu.samplers.compare,
                        SlotKind::Sample if image.spec().shape == Shape::Panorama => gpu.samplers.panorama,
                        SlotKind::Sample if image.memory.is_filterable => gpu.samplers.linear,
                        SlotKind::Sample => gpu.samplers.nearest,
                        _ => Sampler::default(),
                    };
                    let info =
                        [vk::DescriptorImageInfo { sampler, image_view: image.view(), image_layout: usage.layout }];
                    unsafe { gpu.raw.update_descriptor_sets(&[write.image_info(&info)], &[]) };
                }
                Resource::Structure(structure) => {
                    let Some(raw) = self.use_structure(structure, usage) else { continue };
                    let raws = [raw];
                    let mut info =
                        vk::WriteDescriptorSetAccelerationStructureKHR::default().acceleration_structures(&raws);
                    unsafe { gpu.raw.update_descriptor_sets(&[write.descriptor_count(1).push_next(&mut info)], &[]) };
                }
                Resource::Sampler(Sampler(sampler)) => {
                    let info = [vk::DescriptorImageInfo::default().sampler(*sampler)];
                    unsafe { gpu.raw.update_descriptor_sets(&[write.image_info(&info)], &[]) };
                }
            }
        }
        let commands = self.current.commands;
        unsafe { gpu.raw.cmd_bind_descriptor_sets(commands, program.bind_point(), layout.pipeline, 0, &[set], &[]) };
        Ok(())
    }

    pub(super) fn push<S: Shader>(&self, layout: vk::PipelineLayout, push: &S::Push) {
        if S::PROGRAM.push_size > 0 {
            let stages = S::PROGRAM.stage_flags();
            let bytes = bytemuck::bytes_of(push);
            unsafe { self.gpu.raw.cmd_push_constants(self.current.commands, layout, stages, 0, bytes) };
        }
    }

    pub(super) fn use_image(&mut self, image: &Image, usage: Use) {
        let memory = &image.memory;
        if let Some((before, after)) = lock(&memory.history).advance(usage) {
            let barrier = vk::ImageMemoryBarrier2::default().image(memory.raw).subresource_range(memory.spec.whole());
            self.image_barriers.push(image_barrier(barrier, before, after));
        }
        self.current.held.push(memory.clone());
        let ImageSpec { size, format, .. } = memory.spec;
        self.note(usage, &image.name, memory.bytes(), || format!("{}x{} {format:?}", size.x, size.y));
    }

    pub(super) fn use_buffer(&mut self, span: &Span, usage: Use) {
        let usage = Use { layout: vk::ImageLayout::UNDEFINED, ..usage };
        if let Some((before, after)) = lock(&span.memory.history).advance(usage) {
            let barrier = vk::BufferMemoryBarrier2::default().buffer(span.memory.raw).size(vk::WHOLE_SIZE);
            let barrier = barrier.src_stage_mask(before.stages).src_access_mask(before.access);
            self.buffer_barriers.push(barrier.dst_stage_mask(after.stages).dst_access_mask(after.access));
        }
        self.current.held.push(span.memory.clone());
        self.note(usage, span.name, span.size, || "buffer".into());
    }

    /// Records the barriers that the uses noted so far need.
    pub(super) fn flush_barriers(&mut self) {
        let count = self.image_barriers.len() + self.buffer_barriers.len();
        if count > 0 {
            let barriers = vk::DependencyInfo::default()
                .image_memory_barriers(&self.image_barriers)
                .buffer_memory_barriers(&self.buffer_barriers);
            unsafe { self.gpu.raw.cmd_pipeline_barrier2(self.current.commands, &barriers) };
            self.image_barriers.clear();
            self.buffer_barriers.clear();
        }
        if let Some(pass) = self.logged_pass() {
            pass.barriers += count as u32;
        }
    }

    pub(super) fn count_command(&mut self, draws: usize) {
        if let Some(pass) = self.logged_pass() {
            pass.commands += 1;
            pass.draws += draws as u32;
        }
    }

    fn logged_pass(&mut self) -> Option<&mut PassLog> {
        self.pass.and(self.log.as_mut()?.last_mut())
    }

    fn note(&mut self, usage: Use, name: &str, bytes: u64, format: impl FnOnce() -> String) {
        let Some(pass) = self.logged_pass() else { return };
        let list = if usage.writes().is_empty() { &mut pass.reads } else { &mut pass.writes };
        if list.iter().all(|touched| touched.name != name) {
            list.push(Touched { name: name.into(), format: format(), bytes });
        }
    }
}

pub(super) fn image_barrier(
    image: vk::ImageMemoryBarrier2<'static>,
    before: Use,
    after: Use,
) -> vk::ImageMemoryBarrier2<'static> {
    let image = image.src_stage_mask(before.stages).src_access_mask(before.access).old_layout(before.layout);
    image.dst_stage_mask(after.stages).dst_access_mask(after.access).new_layout(after.layout)
}
