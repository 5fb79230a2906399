//! What a file holds, going by its name.

use std::path::Path;

use image::ImageFormat;
use unicode_normalization::UnicodeNormalization;

/// Other programs' model formats: the extensions, and the name that a message gives.
const FOREIGN_MODELS: &[(&[&str], &str)] = &[
    (&["fbx"], "FBX"),
    (&["dae"], "COLLADA"),
    (&["usd", "usda", "usdc", "usdz"], "USD"),
    (&["step", "stp"], "STEP"),
    (&["iges", "igs"], "IGES"),
    (&["blend"], "Blender"),
    (&["3ds", "max"], "3ds Max"),
    (&["ma", "mb"], "Maya"),
    (&["c4d"], "Cinema 4D"),
    (&["skp"], "SketchUp"),
    (&["abc"], "Alembic"),
    (&["3mf"], "3MF"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum ModelFormat {
    Gltf,
    Obj,
    Ply,
    Stl,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    Model(ModelFormat),
    /// A model in the named format, which isn't read.
    ForeignModel(&'static str),
    /// One that isn't unpacked.
    ForeignArchive,
    MaterialLibrary,
    SceneFile,
    Image,
    Zip,
    Tar,
    Unknown,
}

impl FileKind {
    /// A gzipped file is of the kind that it unpacks to.
    pub fn of(path: &Path) -> Self {
        let extension = extension(path);
        if let Some((_, format)) = FOREIGN_MODELS.iter().find(|(known, _)| known.contains(&extension.as_str())) {
            return Self::ForeignModel(format);
        }
        match extension.as_str() {
            "obj" => Self::Model(ModelFormat::Obj),
            "" if is_gzipped(path) => Self::Model(ModelFormat::Obj),
            "gltf" | "glb" => Self::Model(ModelFormat::Gltf),
            "ply" => Self::Model(ModelFormat::Ply),
            "stl" => Self::Model(ModelFormat::Stl),
            "rar" | "7z" | "xz" | "bz2" | "zst" => Self::ForeignArchive,
            "mtl" => Self::MaterialLibrary,
            "toml" => Self::SceneFile,
            "zip" => Self::Zip,
            "tar" | "tgz" => Self::Tar,
            _ if ImageFormat::from_extension(&extension).is_some() => Self::Image,
            _ => Self::Unknown,
        }
    }

    pub fn is_archive(self) -> bool {
        matches!(self, Self::Zip | Self::Tar)
    }
}

pub fn is_gzipped(path: &Path) -> bool {
    path.extension().is_some_and(|last| last.eq_ignore_ascii_case("gz") || last.eq_ignore_ascii_case("tgz"))
}

/// What two spellings of a name have in common, whatever their letter case and however their accents are encoded.
pub fn folded(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}

/// The file's name with no `.gz` after it.
pub fn unpacked_name(path: &Path) -> &Path {
    let has_suffix = path.extension().is_some_and(|last| last.eq_ignore_ascii_case("gz"));
    Path::new(if has_suffix { path.file_stem() } else { path.file_name() }.unwrap_or_default())
}

/// In lower case, and that of the unpacked file.
pub fn extension(path: &Path) -> String {
    unpacked_name(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
