//! Writes the fits as straight-line GLSL.

use crate::ggx::{self, SplitFit};
use crate::polynomial::{Monomial, Polynomial, Term};
use crate::{Fits, mean_directions};

const LINE_WIDTH: usize = 120;

pub fn file(Fits { ggx, sheen, conductor }: &Fits) -> String {
    let ggx_basis = Basis::new("GgxWeights", &[&ggx.m.curve, &ggx.b.curve]);
    let coat_basis = Basis::new("CoatWeights", &[&ggx.coat.curve]);
    let sheen_basis = Basis { type_name: "SheenWeights", isotropic: basis_of(&[&sheen.curve]), extra: Vec::new() };
    let lobe = "float r, float d, bool anisotropic";
    let direction = "float w, float x, float e, bool anisotropic";
    let split_weights = |basis: &Basis, name: &str, fit: &SplitFit| {
        basis.weights(&format!("{name}({lobe})"), &fit.isotropic, Some(&fit.correction))
    };
    let split_mean =
        |name: &str, fit: &SplitFit| scalar(&format!("{name}({lobe})"), &fit.isotropic, Some(&fit.correction));
    [
        "// Written by `cargo run --example fit_albedo`; do not edit. albedo.glsl defines the variables.\n\
         // A name such as w3_x stands for w^3 x.\n\
         #ifndef ALBEDO_FIT_GLSL\n#define ALBEDO_FIT_GLSL\n"
            .to_owned(),
        format!(
            "const float ALBEDO_W_OFFSET = {:?};\nconst float ALBEDO_X_SLOPE = {:?};\n",
            ggx::W_OFFSET,
            ggx::X_SLOPE
        ),
        ggx_basis.declaration(),
        split_weights(&ggx_basis, "fitted_m_weights", &ggx.m.curve),
        split_weights(&ggx_basis, "fitted_b_weights", &ggx.b.curve),
        split_mean("fitted_mean_m", &ggx.m.mean),
        split_mean("fitted_mean_b", &ggx.b.mean),
        ggx_basis.weighted_sum(&format!("ggx_weighted_sum(GgxWeights weights, {direction})")),
        ggx_basis.combination("combine_ggx_weights"),
        coat_basis.declaration(),
        split_weights(&coat_basis, "fitted_coat_weights", &ggx.coat.curve),
        split_mean("fitted_mean_coat", &ggx.coat.mean),
        coat_basis.weighted_sum(&format!("coat_weighted_sum(CoatWeights weights, {direction})")),
        sheen_basis.declaration(),
        sheen_basis.weights("fitted_sheen_weights(float p)", &sheen.curve, None),
        scalar("fitted_mean_sheen(float p)", &sheen.mean, None),
        sheen_basis.weighted_sum("sheen_weighted_sum(SheenWeights weights, float u)"),
        scalar("fitted_conductor_excess(float q, float v)", &conductor.0, None),
        mean_direction_table(),
        "#endif\n".to_owned(),
    ]
    .join("\n")
}

fn mean_direction_table() -> String {
    let rows =
        mean_directions::rule().map(|(w, weight)| format!("vec4({:.6}, {:.6}, {:.6}, {weight:.6})", w.x, w.y, w.z));
    format!(
        "// For a mean over the hemisphere: xyz is a direction in the base's tangent frame, and w its weight.\n\
         const int MEAN_DIRECTION_COUNT = {};\n\
         const vec4 MEAN_DIRECTIONS[MEAN_DIRECTION_COUNT] = vec4[](\n    {});\n",
        rows.len(),
        rows.join(",\n    ")
    )
}

/// A function that returns a polynomial of the material alone.
fn scalar(signature: &str, polynomial: &Polynomial, correction: Option<&Polynomial>) -> String {
    let mut function = Function::new(&format!("float {signature}"));
    function.sum("float sum =", polynomial.0.iter().map(product));
    if let Some(correction) = correction {
        function.if_anisotropic(|function| function.sum("sum +=", correction.0.iter().map(product)));
    }
    function.returning("sum")
}

fn product(term: &Term) -> (String, &Monomial) {
    (format!("{:?}", term.coefficient), &term.material)
}

fn basis_of(polynomials: &[&Polynomial]) -> Vec<Monomial> {
    let mut basis = Vec::new();
    for term in polynomials.iter().flat_map(|polynomial| &polynomial.0) {
        if !basis.contains(&term.basis) {
            basis.push(term.basis.clone());
        }
    }
    basis
}

/// Functions of direction, and the GLSL struct that holds a weight for each.
struct Basis {
    type_name: &'static str,
    isotropic: Vec<Monomial>,
    /// These have weight only where the lobe is anisotropic.
    extra: Vec<Monomial>,
}

impl Basis {
    fn new(type_name: &'static str, fits: &[&SplitFit]) -> Self {
        let isotropic = basis_of(&fits.iter().map(|fit| &fit.isotropic).collect::<Vec<_>>());
        let mut extra = basis_of(&fits.iter().map(|fit| &fit.correction).collect::<Vec<_>>());
        extra.retain(|monomial| !isotropic.contains(monomial));
        Self { type_name, isotropic, extra }
    }

    fn all(&self) -> impl Iterator<Item = &Monomial> {
        self.isotropic.iter().chain(&self.extra)
    }

    fn declaration(&self) -> String {
        let fields: Vec<String> = self.all().map(Monomial::to_string).collect();
        format!("struct {} {{\n    float {};\n}};\n", self.type_name, fields.join(", "))
    }

    fn weights(&self, signature: &str, polynomial: &Polynomial, correction: Option<&Polynomial>) -> String {
        let mut function = Function::new(&format!("{} {signature}", self.type_name));
        function.line(&format!("{} weights;", self.type_name));
        for basis in self.all() {
            let terms = polynomial.0.iter().filter(|term| term.basis == *basis);
            function.sum(&format!("weights.{basis} ="), terms.map(product));
        }
        if let Some(correction) = correction {
            function.if_anisotropic(|function| {
                for basis in basis_of(&[correction]) {
                    let terms = correction.0.iter().filter(|term| term.basis == basis);
                    function.sum(&format!("weights.{basis} +="), terms.map(product));
                }
            });
        }
        function.returning("weights")
    }

    fn weighted_sum(&self, signature: &str) -> String {
        let weighted = |basis| (format!("weights.{basis}"), basis);
        let mut function = Function::new(&format!("float {signature}"));
        function.sum("float sum =", self.isotropic.iter().map(weighted));
        if !self.extra.is_empty() {
            function.if_anisotropic(|function| function.sum("sum +=", self.extra.iter().map(weighted)));
        }
        function.returning("sum")
    }

    fn combination(&self, name: &str) -> String {
        let weights = self.type_name;
        let mut function =
            Function::new(&format!("{weights} {name}(float a, {weights} first, float b, {weights} second)"));
        function.line(&format!("{weights} weights;"));
        self.all()
            .for_each(|basis| function.line(&format!("weights.{basis} = fma(a, first.{basis}, b * second.{basis});")));
        function.returning("weights")
    }
}

/// A GLSL function that declares each monomial once, just before its first use.
struct Function {
    text: String,
    depth: usize,
    declared: Vec<Monomial>,
}

impl Function {
    fn new(signature: &str) -> Self {
        Self { text: format!("{signature} {{\n"), depth: 1, declared: Vec::new() }
    }

    fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
    }

    fn if_anisotropic(&mut self, body: impl FnOnce(&mut Self)) {
        let outer_declarations = self.declared.len();
        self.line("if (anisotropic) {");
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.line("}");
        self.declared.truncate(outer_declarations);
    }

    /// Every monomial costs one multiplication, of two that came before.
    fn declare(&mut self, monomial: &Monomial) {
        let factors = match monomial.0[..] {
            [] | [(_, 1)] => return,
            _ if self.declared.contains(monomial) => return,
            [(letter, exponent)] => {
                let power_of_two = 1 << (exponent - 1).ilog2();
                [vec![(letter, power_of_two)], vec![(letter, exponent - power_of_two)]]
            }
            [first, ref rest @ ..] => [vec![first], rest.to_vec()],
        };
        let [left, right] = factors.map(Monomial);
        self.declare(&left);
        self.declare(&right);
        self.line(&format!("float {monomial} = {left} * {right};"));
        self.declared.push(monomial.clone());
    }

    /// `assignment` ends in `=` or `+=`. Each step is an `fma`, because lavapipe fuses nothing by itself.
    fn sum<'a>(&mut self, assignment: &str, products: impl Iterator<Item = (String, &'a Monomial)>) {
        let mut products: Vec<_> = products.collect();
        products.iter().for_each(|(_, monomial)| self.declare(monomial));
        products.sort_by_key(|(_, monomial)| !monomial.0.is_empty());
        let target = assignment.trim_end_matches([' ', '+', '=']);
        let name = target.trim_start_matches("float ");
        let mut sum = assignment.ends_with("+=").then(|| name.to_owned());
        let mut target = target;
        for (factor, monomial) in products {
            if sum.as_ref().is_some_and(|sum| 4 * self.depth + target.len() + sum.len() + 35 > LINE_WIDTH) {
                self.line(&format!("{target} = {};", sum.replace(name.to_owned()).unwrap_or_default()));
                target = name;
            }
            sum = Some(match (sum, monomial.0.is_empty()) {
                (None, true) => factor,
                (None, false) => format!("{factor} * {monomial}"),
                (Some(sum), true) => format!("{factor} + {sum}"),
                (Some(sum), false) => format!("fma({factor}, {monomial}, {sum})"),
            });
        }
        self.line(&format!("{target} = {};", sum.as_deref().unwrap_or("0.0")));
    }

    fn returning(mut self, value: &str) -> String {
        self.line(&format!("return {value};"));
        self.text + "}\n"
    }
}
