//! Sparse polynomials in variables named by one letter.

use crate::minimax;
use std::fmt;

pub type Variables = Vec<(char, f64)>;

/// Which terms a polynomial has. A row names a basis function, which is evaluated for each direction, and lists the
/// monomials of its weight, which is evaluated once for a material. `w3_x` is w^3 x, and `one` is 1.
pub type Terms = &'static [(&'static str, &'static str)];

/// A product of powers of variables.
#[derive(Clone, PartialEq)]
pub struct Monomial(pub Vec<(char, i32)>);

impl Monomial {
    fn parse(name: &str) -> Self {
        let power = |factor: &str| {
            let (letter, exponent) = factor.split_at(1);
            let exponent = if exponent.is_empty() { 1 } else { exponent.parse().expect("an exponent is a number") };
            (letter.parse().expect("a variable is one letter"), exponent)
        };
        Self(name.split('_').filter(|&factor| factor != "one").map(power).collect())
    }

    fn at(&self, variables: &Variables) -> f64 {
        let value = |letter| variables.iter().find(|(name, _)| *name == letter).expect("the variable is defined").1;
        self.0.iter().map(|&(letter, exponent)| value(letter).powi(exponent)).product()
    }
}

impl fmt::Display for Monomial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let power = |&(letter, exponent): &(char, i32)| match exponent {
            1 => letter.to_string(),
            _ => format!("{letter}{exponent}"),
        };
        let factors: Vec<String> = self.0.iter().map(power).collect();
        if factors.is_empty() { f.write_str("one") } else { f.write_str(&factors.join("_")) }
    }
}

pub struct Term {
    pub coefficient: f32,
    pub material: Monomial,
    pub basis: Monomial,
}

/// A value to fit. Errors count in proportion to `tolerance`.
pub struct Sample {
    pub variables: Variables,
    pub value: f64,
    pub tolerance: f64,
}

pub struct Polynomial(pub Vec<Term>);

impl Polynomial {
    pub fn fit(terms: Terms, samples: &[Sample]) -> Self {
        let monomials: Vec<(Monomial, Monomial)> = terms
            .iter()
            .flat_map(|(basis, weight)| weight.split(' ').map(|name| (Monomial::parse(name), Monomial::parse(basis))))
            .collect();
        let row = |Sample { variables, tolerance, .. }: &Sample| {
            monomials.iter().map(|(material, basis)| material.at(variables) * basis.at(variables) / tolerance).collect()
        };
        let rows: Vec<Vec<f64>> = samples.iter().map(row).collect();
        let targets: Vec<f64> = samples.iter().map(|sample| sample.value / sample.tolerance).collect();
        let terms = minimax::solve(&rows, &targets).into_iter().zip(monomials);
        Self(terms.map(|(value, (material, basis))| Term { coefficient: value as f32, material, basis }).collect())
    }

    pub fn at(&self, variables: &Variables) -> f64 {
        let value = |term: &Term| f64::from(term.coefficient) * term.material.at(variables) * term.basis.at(variables);
        self.0.iter().map(value).sum()
    }
}
