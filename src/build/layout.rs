//! Rust types with the memory layout of GLSL types.

use anyhow::{Context, Result, bail, ensure};
use spirq::ty::{ScalarType, StructType, Type};
use std::{collections::BTreeMap, fmt::Write};

/// The source of every struct met so far, by name.
#[derive(Default)]
pub struct Structs(BTreeMap<String, String>);

impl Structs {
    /// The Rust name of `glsl`, and its size in bytes.
    pub fn rust_type(&mut self, glsl: &Type) -> Result<(String, usize)> {
        Ok(match glsl {
            Type::Scalar(ScalarType::Boolean) => ("bool".into(), 4),
            Type::Scalar(ScalarType::Float { bits: 32 }) => ("f32".into(), 4),
            Type::Scalar(ScalarType::Integer { bits: 32, is_signed }) => {
                (if *is_signed { "i32" } else { "u32" }.into(), 4)
            }
            Type::Vector(vector) => {
                let prefix = match vector.scalar_ty {
                    ScalarType::Integer { is_signed: true, .. } => "I",
                    ScalarType::Integer { .. } => "U",
                    _ => "",
                };
                (format!("glam::{prefix}Vec{}", vector.nscalar), 4 * vector.nscalar as usize)
            }
            Type::Matrix(matrix) if matrix.nvector == 4 && matrix.vector_ty.nscalar == 4 => ("glam::Mat4".into(), 64),
            Type::Array(array) => {
                let (element, size) = self.rust_type(&array.element_ty)?;
                ensure!(array.stride == Some(size), "the elements of {glsl} are padded: use std430 or a vec4");
                let count = array.nelement.context("an array inside a struct needs a size")? as usize;
                (format!("[{element}; {count}]"), size * count)
            }
            Type::Struct(glsl) => {
                let name = glsl.name().context("a struct has no name")?;
                (name.into(), self.define(name, glsl)?)
            }
            _ => bail!("{glsl} has no Rust equivalent here"),
        })
    }

    /// Adds a struct with explicit padding and asserted offsets, and returns its size.
    pub fn define(&mut self, name: &str, glsl: &StructType) -> Result<usize> {
        let mut fields = String::new();
        let mut checks = String::new();
        let mut end = 0;
        let mut alignment = 4;
        let pad = |fields: &mut String, from: usize, to: usize| match to - from {
            0 => Ok(()),
            gap => writeln!(fields, "    pub _padding_{from}: [u32; {}],", gap / 4),
        };
        for member in &glsl.members {
            let field = member.name.as_deref().context("a member has no name")?;
            let offset = member.offset.context("a member has no offset")?;
            let (rust, size) = self.rust_type(&member.ty)?;
            pad(&mut fields, end, offset)?;
            writeln!(fields, "    pub {field}: {rust},")?;
            writeln!(checks, "const _: () = assert!(std::mem::offset_of!({name}, {field}) == {offset});")?;
            alignment = alignment.max(base_alignment(&member.ty));
            end = offset + size;
        }
        let size = end.next_multiple_of(alignment);
        pad(&mut fields, end, size)?;

        let derives = "Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable";
        let source = format!("#[repr(C)]\n#[derive({derives})]\npub struct {name} {{\n{fields}}}\n{checks}");
        let earlier = self.0.insert(name.into(), source.clone());
        ensure!(earlier.is_none_or(|earlier| earlier == source), "two structs named {name} have different layouts");
        Ok(size)
    }

    pub fn into_source(self) -> String {
        self.0.into_values().collect()
    }
}

/// Vulkan specification, "Offset and Stride Assignment".
fn base_alignment(glsl: &Type) -> usize {
    match glsl {
        Type::Vector(vector) => 4 * vector.nscalar.next_power_of_two() as usize,
        Type::Matrix(_) => 16,
        Type::Array(array) => base_alignment(&array.element_ty),
        Type::Struct(glsl) => glsl.members.iter().map(|member| base_alignment(&member.ty)).max().unwrap_or(4),
        _ => 4,
    }
}
