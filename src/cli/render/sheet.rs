//! Many small pictures on one labelled sheet.

use crate::cli::{figure, output};
use anyhow::{Result, bail};
use burnish::{
    Picture,
    scene::{UsageError, limits, printable},
};
use glam::{U64Vec2, UVec2};
use image::{DynamicImage, Rgb, RgbImage, imageops};

pub const DEFAULT_TILE: UVec2 = UVec2::new(320, 240);
/// Behind and around each picture, so that a white or a clear one has an edge.
const MOUNT: Rgb<u8> = Rgb([214, 217, 222]);
/// Up to this many pictures stay in one row.
const LONGEST_ROW: usize = 6;
/// In characters. A longer label loses its start, since the value is at its end.
const LONGEST_LABEL: usize = 48;

pub struct Sheet {
    /// The labels, on blank paper.
    paper: image::RgbaImage,
    /// Where each picture goes.
    corners: Vec<UVec2>,
}

impl Sheet {
    /// A picture under each caption, in rows that make the sheet a little wider than high.
    pub fn wrapped(captions: Vec<String>, tile: UVec2) -> Result<Self> {
        let count = captions.len();
        let columns = if count <= LONGEST_ROW { count } else { (1.3 * count as f32).sqrt().ceil() as usize };
        Self::new(&captions, &[], columns, count, tile)
    }

    /// A picture for each column of each row.
    pub fn table(columns: &[String], rows: &[String], tile: UVec2) -> Result<Self> {
        Self::new(columns, rows, columns.len(), columns.len() * rows.len(), tile)
    }

    /// The first pictures have the labels `above`, and the rows have those `beside`.
    fn new(above: &[String], beside: &[String], columns: usize, count: usize, tile: UVec2) -> Result<Self> {
        let font_size = (tile.x / 13).clamp(17, 64);
        let gap = font_size / 3;
        let caption_height = font_size * 3 / 2;
        let draw = |labels: &[String]| -> Result<Vec<RgbImage>> {
            labels.iter().map(|label| figure::label(&shortened(label), font_size)).collect()
        };
        let above = draw(above)?;
        let beside = draw(beside)?;
        let widest = |labels: &[RgbImage]| labels.iter().map(|label| label.width() + 2 * gap).max().unwrap_or(0);
        let is_each_labelled = above.len() > columns;
        let pitch = UVec2::new(tile.x.max(widest(&above)), tile.y)
            .saturating_add(UVec2::new(gap, if is_each_labelled { caption_height + 2 * gap } else { gap }));
        let start = UVec2::new(2 * gap + widest(&beside), gap + caption_height);

        let grid = U64Vec2::new(columns as u64, count.div_ceil(columns) as u64);
        let size = start.as_u64vec2() + (grid - 1) * pitch.as_u64vec2();
        let size = size + U64Vec2::new(pitch.x.into(), u64::from(tile.y) + u64::from(gap)) + u64::from(gap);
        if size.max_element() > limits::IMAGE_SIDE.into() || size.x * size.y > limits::IMAGE_PIXELS {
            bail!(UsageError(format!("a sheet of {}x{} is too large; --size is that of each picture", size.x, size.y)));
        }

        let inset = UVec2::new((pitch.x - gap - tile.x) / 2, 0);
        let corner =
            |index: usize| start + inset + pitch * UVec2::new((index % columns) as u32, (index / columns) as u32);
        let mut paper = figure::draw(size.as_uvec2(), |_| Ok(()))?;
        let mut paste = |image: &RgbImage, at: UVec2| imageops::replace(&mut paper, image, at.x.into(), at.y.into());
        let mount = RgbImage::from_pixel(tile.x + 2, tile.y + 2, MOUNT);
        (0..count).for_each(|index| paste(&mount, corner(index) - 1));
        for (index, label) in above.iter().enumerate() {
            paste(label, corner(index) + UVec2::X * (tile.x / 2) - UVec2::new(label.width() / 2, label.height() + 2));
        }
        for (row, label) in beside.iter().enumerate() {
            let middle = corner(row * columns).y + tile.y / 2;
            paste(label, UVec2::new(start.x - 2 * gap - label.width(), middle - label.height() / 2));
        }
        Ok(Self { paper: DynamicImage::from(paper).into_rgba8(), corners: (0..count).map(corner).collect() })
    }

    /// Asks for the pictures row by row.
    pub fn fill(mut self, mut render: impl FnMut(usize) -> Result<Picture>) -> Result<Picture> {
        let progress = output::progress();
        for (index, corner) in self.corners.iter().enumerate() {
            progress.iter().for_each(|progress| progress("sheet", index as f32 / self.corners.len() as f32));
            let Picture::Srgb(tile) = render(index)? else { bail!("a sheet holds sRGB pictures") };
            imageops::overlay(&mut self.paper, &tile, corner.x.into(), corner.y.into());
        }
        // Blending can round an opaque result's alpha down.
        self.paper.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
        Ok(Picture::Srgb(self.paper))
    }
}

fn shortened(label: &str) -> String {
    let label = printable(label);
    match label.chars().count().checked_sub(LONGEST_LABEL) {
        Some(extra @ 1..) => "…".chars().chain(label.chars().skip(extra)).collect(),
        _ => label,
    }
}
