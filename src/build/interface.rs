//! Writes the Rust side of each shader program from its SPIR-V, so that the GLSL is the only definition.
//!
//! For `tone_map.comp` it writes `ToneMap`, with a field for each binding of set 0 and each vertex input,
//! `ToneMapVariant` for the specialisation constants, and `ToneMapPush` for the push constants.

use super::{
    compile::{Compiled, ray_query_name},
    inputs::{Input, Place},
    layout::Structs,
};
use anyhow::{Context, Result, bail, ensure};
use heck::ToUpperCamelCase;
use spirq::{
    ReflectConfig,
    constant::ConstantValue,
    spirv::{ExecutionMode, ExecutionModel, Op},
    ty::{AccessType, DescriptorType, Type},
    var::Variable,
};
use std::{collections::BTreeMap, fmt::Write};

#[derive(Default)]
pub struct Generator {
    structs: Structs,
    constants: BTreeMap<String, String>,
    inputs: BTreeMap<String, String>,
    programs: String,
}

/// A field of a generated struct.
#[derive(PartialEq)]
struct Field {
    name: String,
    rust_type: String,
}

impl Field {
    fn line(&self) -> String {
        format!("    pub {}: {},\n", self.name, self.rust_type)
    }
}

/// What the stages of one program declare, each by its binding, location or constant id.
#[derive(Default)]
struct Declarations {
    /// With its `SlotKind`, if it is a binding.
    fields: BTreeMap<Place, (Field, &'static str)>,
    variant: BTreeMap<u32, Field>,
    has_push: bool,
    map_count: u32,
    group_size: Vec<u32>,
}

impl Generator {
    /// Takes each unindented `const uint NAME = 12u;`.
    pub fn add_constants(&mut self, glsl: &str) {
        for (name, rest) in glsl.lines().filter_map(|line| line.strip_prefix("const uint ")?.split_once(" = ")) {
            if let Some(value) = rest.split_once("u;").and_then(|(digits, _)| digits.parse::<u32>().ok()) {
                self.constants.insert(name.into(), format!("pub const {name}: u32 = {value};\n"));
            }
        }
    }

    pub fn add_program(&mut self, name: &str, stages: &[Compiled]) -> Result<()> {
        let program = name.to_upper_camel_case();
        let mut declared = Declarations::default();
        let mut code = String::new();
        let mut ray_query_code = String::new();
        for compiled in stages {
            let stage = self.reflect(&program, &compiled.spirv, &mut declared)?;
            let source = |file: &str| {
                let bytes = format!("include_bytes!(concat!(env!(\"OUT_DIR\"), \"/{file}.spv\"))");
                format!("Stage {{ kind: StageKind::{stage}, file: {file:?}, spirv: {bytes} }}, ")
            };
            code += &source(&compiled.file_name);
            if compiled.traces_rays() {
                ray_query_code += &source(&ray_query_name(&compiled.file_name));
            }
        }

        let inputs = Input::among(stages.iter().flat_map(|stage| &stage.includes))?;
        let mut fields = String::new();
        let mut slots = String::new();
        let mut resources = String::new();
        let mut attributes = String::new();
        for input in &inputs {
            let name = &input.name;
            let rust_type = input.rust_type();
            let members = input.places.iter().filter_map(|place| declared.fields.get(place));
            let members = String::from_iter(members.map(|(field, _)| field.line()));
            let derives = if members.contains("&'a mut") { "" } else { "#[derive(Clone, Copy)]\n" };
            let source = format!("{derives}pub struct {rust_type}<'a> {{\n{members}}}\n");
            self.inputs.insert(name.clone(), source);
            writeln!(fields, "    pub {name}: {rust_type}<'a>,")?;
        }
        for (place, (field, kind)) in &declared.fields {
            let path = match inputs.iter().find(|input| input.places.contains(place)) {
                Some(input) => format!("self.{}.{}", input.name, field.name),
                None => {
                    fields += &field.line();
                    format!("self.{}", field.name)
                }
            };
            match place {
                Place::Binding(binding) => {
                    write!(slots, "Slot {{ binding: {binding}, kind: SlotKind::{kind} }}, ")?;
                    write!(resources, "{path}.resource(), ")?;
                }
                Place::Location(location) => write!(attributes, "({location}, {path}), ")?,
            }
        }
        let out = &mut self.programs;
        writeln!(out, "pub struct {program}<'a> {{\n{fields}}}")?;

        let mut switches = String::new();
        let mut constants = String::new();
        for (id, field) in &declared.variant {
            switches += &field.line();
            write!(constants, "Constant {{ id: {id}, name: {0:?}, value: u32::from(variant.{0}) }}, ", field.name)?;
        }
        let variant = if switches.is_empty() { "()".into() } else { format!("{program}Variant") };
        if !switches.is_empty() {
            writeln!(out, "#[derive(Clone, Copy, Debug, Default, PartialEq)]\npub struct {variant} {{\n{switches}}}")?;
        }
        let push = if declared.has_push { format!("{program}Push") } else { "()".into() };
        let group_size = if declared.group_size.is_empty() { vec![1; 3] } else { declared.group_size };
        let map_count = declared.map_count;
        writeln!(
            out,
            "impl Shader for {program}<'_> {{
    type Variant = {variant};
    type Push = {push};
    const PROGRAM: &'static Program = &Program {{
        name: {name:?},
        stages: &[{code}],
        ray_query_stages: &[{ray_query_code}],
        slots: &[{slots}],
        map_count: {map_count},
        push_size: size_of::<{push}>() as u32,
        group_size: {group_size:?},
    }};
    fn resources(&self) -> Vec<Resource<'_>> {{ vec![{resources}] }}
    fn attributes(&self) -> Vec<(u32, &Attribute)> {{ vec![{attributes}] }}
    fn constants(variant: &Self::Variant) -> Vec<Constant> {{ vec![{constants}] }}
}}"
        )?;
        Ok(())
    }

    pub fn finish(self) -> String {
        let shared = self.constants.into_values().chain(self.inputs.into_values());
        shared.chain([self.structs.into_source(), self.programs]).collect()
    }

    /// Adds what one stage declares, and returns the stage's kind.
    fn reflect(&mut self, program: &str, spirv: &[u32], declared: &mut Declarations) -> Result<&'static str> {
        let entry = ReflectConfig::new()
            .spv(without_constant_expressions(spirv))
            .ref_all_rscs(true)
            .reflect()?
            .pop()
            .context("no main")?;
        for mode in entry.exec_modes.iter().filter(|mode| mode.exec_mode == ExecutionMode::LocalSize) {
            for operand in &mode.operands {
                let ConstantValue::U32(size) = operand.value else { bail!("the group size must be a number") };
                declared.group_size.push(size);
            }
        }
        for variable in entry.vars {
            match variable {
                // Set 1 is a material's: its array of maps, and its page of records.
                Variable::Descriptor { desc_bind, nbind, .. } if desc_bind.set() == 1 => {
                    declared.map_count = declared.map_count.max(nbind);
                }
                Variable::Descriptor { name, desc_bind, desc_ty, ty, .. } => {
                    let place = Place::Binding(desc_bind.bind());
                    let binding = self.binding(name, &desc_ty, &ty)?;
                    let shared = declared.fields.get(&place).is_none_or(|earlier| *earlier == binding);
                    ensure!(shared, "binding {} is used twice", desc_bind.bind());
                    declared.fields.insert(place, binding);
                }
                Variable::Input { name: Some(name), location, .. } if entry.exec_model == ExecutionModel::Vertex => {
                    let field = Field { name, rust_type: "&'a Attribute".into() };
                    declared.fields.insert(Place::Location(location.loc()), (field, ""));
                }
                Variable::PushConstant { ty: Type::Struct(block), .. } => {
                    self.structs.define(&format!("{program}Push"), &block)?;
                    declared.has_push = true;
                }
                Variable::SpecConstant { name: Some(name), spec_id, ty } => {
                    let field = Field { name: name.to_lowercase(), rust_type: self.structs.rust_type(&ty)?.0 };
                    let shared = declared.variant.get(&spec_id).is_none_or(|earlier| *earlier == field);
                    ensure!(shared, "constant_id {spec_id} is used twice");
                    declared.variant.insert(spec_id, field);
                }
                // `local_size_x_id` declares a constant with no name.
                Variable::SpecConstant { spec_id, .. } => {
                    declared.variant.insert(spec_id, Field { name: "group_width".into(), rust_type: "u32".into() });
                }
                _ => {}
            }
        }
        Ok(match entry.exec_model {
            ExecutionModel::Vertex => "Vertex",
            ExecutionModel::Fragment => "Fragment",
            _ => "Compute",
        })
    }

    /// A binding's field, which is `&mut` if the shader writes it, and its `SlotKind`.
    fn binding(
        &mut self,
        name: Option<String>,
        descriptor: &DescriptorType,
        glsl: &Type,
    ) -> Result<(Field, &'static str)> {
        let compares = matches!(glsl, Type::CombinedImageSampler(ty) if ty.sampled_image_ty.is_depth == Some(true));
        let kind = match descriptor {
            DescriptorType::UniformBuffer() => "Uniform",
            DescriptorType::StorageBuffer(AccessType::ReadOnly) => "ReadBuffer",
            DescriptorType::StorageBuffer(_) => "WriteBuffer",
            DescriptorType::SampledImage() => "Fetch",
            DescriptorType::CombinedImageSampler() if compares => "Compare",
            DescriptorType::CombinedImageSampler() => "Sample",
            DescriptorType::StorageImage(_) => "WriteImage",
            DescriptorType::Sampler() => "Sampler",
            DescriptorType::AccelStruct() => "Structure",
            _ => bail!("{descriptor:?} bindings are not supported"),
        };
        let (name, resource) = match glsl {
            Type::Struct(block) => {
                let [member] = &block.members[..] else { bail!("a buffer must hold one member, which names it") };
                let element = match &member.ty {
                    Type::Array(array) => &array.element_ty,
                    single => single,
                };
                (member.name.clone(), format!("Buffer<{}>", self.structs.rust_type(element)?.0))
            }
            Type::Sampler(_) => (name, "Sampler".into()),
            Type::AccelStruct(_) => (name, "Structure".into()),
            _ => (name, "Image".into()),
        };
        let borrow = if kind.starts_with("Write") { "&'a mut" } else { "&'a" };
        let field = Field { name: name.context("a binding has no name")?, rust_type: format!("{borrow} {resource}") };
        Ok((field, kind))
    }
}

/// spirq can't evaluate expressions of boolean constants, and an interface has no need of any.
fn without_constant_expressions(spirv: &[u32]) -> Vec<u32> {
    let (header, mut rest) = spirv.split_at(5);
    let mut kept = header.to_vec();
    while let Some(&first) = rest.first() {
        let instruction;
        (instruction, rest) = rest.split_at((first >> 16) as usize);
        if first & 0xffff != Op::SpecConstantOp as u32 {
            kept.extend(instruction);
        }
    }
    kept
}
