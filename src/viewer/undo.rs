//! Undo and redo. A step is all that one gesture changed.

use crate::scene::{Environment, Light, Material, Scene, Settings};

/// The oldest steps are forgotten once all together hold this many lights and materials.
const MOST_ITEMS: usize = 1 << 21;

/// All that the window can edit of a scene.
pub struct Snapshot {
    materials: Vec<Material>,
    lights: Vec<Light>,
    light_origins: Vec<Option<usize>>,
    environment: Option<Environment>,
    settings: Settings,
}

impl Snapshot {
    pub fn of(scene: &Scene, light_origins: &[Option<usize>]) -> Self {
        Self {
            materials: scene.materials.clone(),
            lights: scene.lights.clone(),
            light_origins: light_origins.to_vec(),
            environment: scene.environment.clone(),
            settings: scene.settings,
        }
    }

    pub fn is_that_of(&self, scene: &Scene) -> bool {
        (&self.materials, &self.lights, &self.environment, self.settings)
            == (&scene.materials, &scene.lights, &scene.environment, scene.settings)
    }

    pub fn restore(&self, scene: &mut Scene, light_origins: &mut Vec<Option<usize>>) {
        scene.materials.clone_from(&self.materials);
        scene.lights.clone_from(&self.lights);
        light_origins.clone_from(&self.light_origins);
        scene.environment = self.environment.clone();
        scene.settings = self.settings;
    }
}

pub struct Undo {
    /// The oldest first. It is never empty.
    snapshots: Vec<Snapshot>,
    current: usize,
}

impl Undo {
    pub fn new(first: Snapshot) -> Self {
        Self { snapshots: vec![first], current: 0 }
    }

    pub fn current(&self) -> &Snapshot {
        &self.snapshots[self.current]
    }

    /// What had been undone can no longer be redone.
    pub fn push(&mut self, snapshot: Snapshot) {
        let room = (MOST_ITEMS / (1 + snapshot.materials.len() + snapshot.lights.len())).max(1);
        self.snapshots.truncate(self.current + 1);
        self.snapshots.drain(..self.snapshots.len().saturating_sub(room));
        self.current = self.snapshots.len();
        self.snapshots.push(snapshot);
    }

    /// Goes back for -1 and forward for 1. Returns false if there is no such step.
    pub fn go(&mut self, step: isize) -> bool {
        let next = self.current.checked_add_signed(step).filter(|&next| next < self.snapshots.len());
        self.current = next.unwrap_or(self.current);
        next.is_some()
    }
}
