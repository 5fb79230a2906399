//! GLSL to SPIR-V, with shaderc.

use anyhow::{Context, Result, anyhow};
use shaderc::{CompileOptions, Compiler, EnvVersion, OptimizationLevel, ResolvedInclude, ShaderKind, TargetEnv};
use std::{
    cell::RefCell,
    fs,
    path::{Path, PathBuf},
};

pub struct Compiled {
    pub file_name: String,
    pub spirv: Vec<u32>,
    pub includes: Vec<PathBuf>,
}

/// Defined for the version of a program that finds its hits with `VK_KHR_ray_query`.
const RAY_QUERY: &str = "RAY_QUERY";

#[derive(Clone, Copy)]
pub struct Flavor {
    /// Optimising strips the names, which reflection needs. Drivers optimise again, but start far sooner from code
    /// whose functions are already inlined.
    pub optimized: bool,
    pub ray_query: bool,
}

impl Compiled {
    pub fn traces_rays(&self) -> bool {
        self.includes.iter().any(|path| path.ends_with("rays.glsl"))
    }
}

/// `path.ray_query.comp` for `path.comp`.
pub fn ray_query_name(file_name: &str) -> String {
    file_name.replacen('.', ".ray_query.", 1)
}

pub fn stage(path: &Path) -> Option<ShaderKind> {
    match path.extension()?.to_str()? {
        "comp" => Some(ShaderKind::Compute),
        "vert" => Some(ShaderKind::Vertex),
        "frag" => Some(ShaderKind::Fragment),
        _ => None,
    }
}

/// An error's text is the compiler's: `file:line: error: ...`.
pub fn compile(path: &Path, flavor: Flavor) -> Result<Compiled> {
    let includes = RefCell::new(Vec::new());
    let mut options = CompileOptions::new()?;
    // Vulkan 1.2's SPIR-V means the same to every shaderc version, and needs no further device feature.
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
    options.set_warnings_as_errors();
    if flavor.ray_query {
        options.add_macro_definition(RAY_QUERY, None);
    }
    options.set_optimization_level(if flavor.optimized {
        OptimizationLevel::Performance
    } else {
        OptimizationLevel::Zero
    });
    options.set_include_callback(|name, _, from, _| {
        let path = Path::new(from).with_file_name(name);
        let content = fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        let resolved_name = path.display().to_string();
        includes.borrow_mut().push(path);
        Ok(ResolvedInclude { resolved_name, content })
    });

    let name = path.display().to_string();
    let source = fs::read_to_string(path).with_context(|| name.clone())?;
    let stage = stage(path).with_context(|| format!("{name} is not a .comp, .vert or .frag file"))?;
    let file_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    match Compiler::new()?.compile_into_spirv(&source, stage, &name, "main", Some(&options)) {
        Ok(artifact) => Ok(Compiled { file_name, spirv: artifact.as_binary().to_vec(), includes: includes.take() }),
        Err(shaderc::Error::CompilationError(_, text)) => Err(anyhow!("{}", text.trim_end())),
        Err(error) => Err(error).context(name),
    }
}
