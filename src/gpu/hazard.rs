//! Decides from a resource's last use whether its next needs a barrier.

use ash::vk::{AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stages};

/// One way of using a resource. Buffers ignore the layout.
#[derive(Clone, Copy)]
pub struct Use {
    pub stages: Stages,
    pub access: Access,
    pub layout: Layout,
}

impl Use {
    pub const COPY_FROM: Self = Self::new(Stages::TRANSFER, Access::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL);
    pub const COPY_TO: Self = Self::new(Stages::TRANSFER, Access::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL);
    pub const HOST: Self = Self::new(Stages::HOST, Access::HOST_READ, Layout::UNDEFINED);
    pub const INDICES: Self = Self::new(Stages::VERTEX_INPUT, Access::INDEX_READ, Layout::UNDEFINED);
    pub const VERTICES: Self = Self::new(Stages::VERTEX_INPUT, Access::VERTEX_ATTRIBUTE_READ, Layout::UNDEFINED);
    pub const COMMANDS: Self = Self::new(Stages::DRAW_INDIRECT, Access::INDIRECT_COMMAND_READ, Layout::UNDEFINED);
    pub const TEXTURE: Self = Self::new(Stages::FRAGMENT_SHADER, Access::SHADER_READ, Layout::SHADER_READ_ONLY_OPTIMAL);
    pub const BUILD_FROM: Self =
        Self::new(Stages::ACCELERATION_STRUCTURE_BUILD_KHR, Access::SHADER_READ, Layout::UNDEFINED);
    pub const BUILD_WITH: Self =
        Self::new(Stages::ACCELERATION_STRUCTURE_BUILD_KHR, Access::ACCELERATION_STRUCTURE_READ_KHR, Layout::UNDEFINED);
    pub const BUILD_INTO: Self = Self::new(
        Stages::ACCELERATION_STRUCTURE_BUILD_KHR,
        Access::from_raw(
            Access::ACCELERATION_STRUCTURE_READ_KHR.as_raw() | Access::ACCELERATION_STRUCTURE_WRITE_KHR.as_raw(),
        ),
        Layout::UNDEFINED,
    );
    pub const COLOR_TARGET: Self = Self::new(
        Stages::COLOR_ATTACHMENT_OUTPUT,
        Access::from_raw(Access::COLOR_ATTACHMENT_READ.as_raw() | Access::COLOR_ATTACHMENT_WRITE.as_raw()),
        Layout::COLOR_ATTACHMENT_OPTIMAL,
    );
    pub const DEPTH_TARGET: Self = Self::new(
        Stages::from_raw(Stages::EARLY_FRAGMENT_TESTS.as_raw() | Stages::LATE_FRAGMENT_TESTS.as_raw()),
        Access::from_raw(
            Access::DEPTH_STENCIL_ATTACHMENT_READ.as_raw() | Access::DEPTH_STENCIL_ATTACHMENT_WRITE.as_raw(),
        ),
        Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    );

    pub const fn new(stages: Stages, access: Access, layout: Layout) -> Self {
        Self { stages, access, layout }
    }

    /// The part of the access that writes.
    pub fn writes(self) -> Access {
        self.access
            & (Access::SHADER_WRITE
                | Access::TRANSFER_WRITE
                | Access::ACCELERATION_STRUCTURE_WRITE_KHR
                | Access::COLOR_ATTACHMENT_WRITE
                | Access::DEPTH_STENCIL_ATTACHMENT_WRITE)
    }
}

/// A resource's last write, and the reads that have waited for it.
#[derive(Default)]
pub struct History {
    layout: Layout,
    write_stages: Stages,
    write_access: Access,
    read_stages: Stages,
    read_access: Access,
}

impl History {
    /// Notes a use, and returns the two sides of the barrier that it needs, if any.
    pub fn advance(&mut self, next: Use) -> Option<(Use, Use)> {
        let changes_layout = next.layout != self.layout;
        if changes_layout || !next.writes().is_empty() {
            let before = Use::new(self.write_stages | self.read_stages, self.write_access, self.layout);
            // A change of layout is a write too, which later readers must wait for.
            *self =
                Self { layout: next.layout, write_stages: next.stages, write_access: next.writes(), ..Self::default() };
            if next.writes().is_empty() {
                self.read_stages = next.stages;
                self.read_access = next.access;
            }
            return (changes_layout || !before.stages.is_empty()).then_some((before, next));
        }
        let has_waited = self.read_stages.contains(next.stages) && self.read_access.contains(next.access);
        self.read_stages |= next.stages;
        self.read_access |= next.access;
        (!has_waited && !self.write_stages.is_empty()).then(|| {
            let readers = Use::new(self.read_stages, self.read_access, self.layout);
            (Use::new(self.write_stages, self.write_access, self.layout), readers)
        })
    }
}
