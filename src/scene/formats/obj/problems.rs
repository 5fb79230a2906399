//! What can be wrong with an OBJ statement, counted so that a million faults cost no more than one.

use std::path::Path;

use strum::{EnumCount, VariantArray};

use crate::scene::data::messages::{Warnings, with_count};

#[derive(Clone, Copy, EnumCount, VariantArray)]
pub enum Problem {
    BadPosition,
    BadUv,
    BadNormal,
    UnreadableFace,
    ShortFace,
    MissingVertex,
    UnusableVertex,
    MissingUv,
    MissingNormal,
    LooseEnd,
    FreeForm,
    UnknownStatement,
}

impl Problem {
    fn message(self) -> &'static str {
        match self {
            Self::BadPosition => "a vertex is not three finite numbers within 1e15; it is left out",
            Self::BadUv => "a texture coordinate is not a finite number; 0 is used",
            Self::BadNormal => "a normal is zero or not three finite numbers; one is computed instead",
            Self::UnreadableFace => "a face has a corner that is not v, v/vt, v//vn or v/vt/vn; the face is left out",
            Self::ShortFace => "a face has fewer than three corners; it is left out",
            Self::MissingVertex => "a face names a vertex that does not exist; the face is left out",
            Self::UnusableVertex => "a face uses a vertex that could not be read; the face is left out",
            Self::MissingUv => "a face names a texture coordinate that does not exist; it goes without",
            Self::MissingNormal => "a face names a normal that does not exist; one is computed instead",
            Self::LooseEnd => "a line or a point names a vertex that is missing or unreadable; it is left out",
            Self::FreeForm => "free-form curves and surfaces (`curv`, `surf`) are not drawn; export them as polygons",
            Self::UnknownStatement => "this is not an OBJ statement; the line is skipped",
        }
    }
}

/// For each problem, how often it occurs and on which line first.
#[derive(Clone, Default)]
pub struct Problems([(usize, u64); Problem::COUNT]);

impl Problems {
    pub fn note(&mut self, problem: Problem, line: u32) {
        self.add(problem as usize, 1, line.into());
    }

    pub fn note_at(&mut self, problem: Problem, line: u64) {
        self.add(problem as usize, 1, line);
    }

    pub fn has(&self, problem: Problem) -> bool {
        self.0[problem as usize].0 > 0
    }

    /// Adds those of a later chunk, which follows `lines_before` lines.
    pub fn append(&mut self, later: &Self, lines_before: u64) {
        for (problem, &(count, line)) in later.0.iter().enumerate() {
            self.add(problem, count, lines_before + line);
        }
    }

    fn add(&mut self, problem: usize, count: usize, line: u64) {
        let (total, first_line) = &mut self.0[problem];
        if *total == 0 {
            *first_line = line;
        }
        *total += count;
    }

    pub fn report(&self, path: &Path, warnings: &mut Warnings) {
        for (problem, &(count, line)) in Problem::VARIANTS.iter().zip(&self.0).filter(|(_, (count, _))| *count > 0) {
            let first = format!("{}:{line}: {}", path.display(), problem.message());
            warnings.add(problem.message(), with_count(&first, count));
        }
    }
}
