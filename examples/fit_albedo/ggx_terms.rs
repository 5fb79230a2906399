//! Which terms the GGX fits have. Each costs a shader one multiply-add.
//!
//! They are those that survive backward elimination: from all the products of a basis function with powers of
//! `r` and `d`, drop the one that is missed least, refit, and repeat until the error starts to climb.

use crate::polynomial::Terms;

pub struct SplitTerms {
    pub isotropic: Terms,
    /// Each has a factor of `d` or `e`, so the correction fades to nothing with the anisotropy.
    pub correction: Terms,
}

pub const M: SplitTerms = SplitTerms {
    isotropic: &[
        ("one", "r4 r6 r7 r8"),
        ("x5", "r6"),
        ("w", "one r r2 r3 r5 r7"),
        ("w_x4", "r r2 r5 r6"),
        ("w3_x", "one r r2 r3 r8"),
    ],
    correction: &[
        ("one", "d r_d r2_d r3_d r4_d r5_d r6_d d2 r_d2 r2_d2 r3_d2 r4_d2 r5_d8 r6_d8"),
        ("e", "r3 r4 r5 r_d r6_d2"),
        ("x", "r5_d r6_d r5_d2 r5_d4 r6_d4"),
        ("x4_e", "r r2 r4 r3_d r6_d r6_d2 r4_d4"),
        ("x5", "r6_d r5_d2 r6_d2 r5_d4 r6_d4"),
        ("w", "r2_d r_d2 r3_d2 r6_d2"),
        ("w_x4", "r2_d r5_d r6_d r6_d2"),
        ("w2_x4", "d r_d r2_d r_d2 r6_d8"),
        ("w3_x", "d r_d r3_d r4_d d2 r5_d2"),
        ("w3_x2", "r_d r2_d r5_d d2 r2_d2 r5_d2 r6_d4 r3_d8 r6_d8"),
        ("w4_x", "r_d r2_d r3_d2 r4_d2 r5_d2 r5_d4 r4_d8"),
    ],
};

pub const B: SplitTerms = SplitTerms {
    isotropic: &[("one", "one"), ("x5", "one r2 r3 r5"), ("w_x4", "one r"), ("w3_x", "one")],
    correction: &[
        ("one", "d"),
        ("e", "r_d4 r2_d4 r3_d4"),
        ("x", "r4_d2 r5_d2 r3_d8"),
        ("x4_e", "one r r2 r2_d d4 r_d4"),
        ("x5", "r_d r3_d r4_d r5_d"),
        ("w", "d r_d r3_d r4_d r3_d4 r4_d4"),
        ("w_x4", "d r2_d r3_d r6_d r_d2 r5_d2 r_d4"),
        ("w2_x4", "r_d r3_d r_d2 r5_d2"),
        ("w3_x", "r_d r2_d r4_d r4_d4"),
        ("w3_x2", "r_d r2_d r3_d r5_d4"),
        ("w4_x", "r_d2 r2_d2"),
    ],
};

pub const COAT: SplitTerms = SplitTerms {
    isotropic: &[("one", "one r3 r7"), ("x5", "one r2 r3"), ("w_x3", "one r r3"), ("w2_x", "one r")],
    correction: &[
        ("one", "d d2"),
        ("x2", "r2_d r3_d r4_d r2_d2 r3_d2 r4_d2"),
        ("x5", "r2_d r3_d r2_d2 r4_d4 r5_d4"),
        ("x5_e", "one r d r_d4 r2_d4 r4_d4"),
        ("w_x_e", "one d r3_d2 r3_d4"),
        ("w_x2", "r_d r4_d r5_d d2 r_d2 r2_d4 r3_d4"),
        ("w_x3", "d2 r_d2 r2_d4 r3_d4"),
        ("w2_x", "d r2_d r4_d r_d2"),
        ("w2_x4", "d r_d r2_d r2_d2 r5_d2 r6_d8"),
    ],
};

pub const MEAN_M: SplitTerms = SplitTerms {
    isotropic: &[("one", "r3 r4 r5 r6 r7 r8")],
    correction: &[(
        "one",
        "d r_d r2_d r3_d r4_d r5_d r6_d r7_d r8_d d2 r2_d2 r3_d2 r4_d2 r5_d2 r6_d2 r8_d2 r3_d4 r4_d8 r8_d8",
    )],
};

pub const MEAN_B: SplitTerms = SplitTerms {
    isotropic: &[("one", "one r2 r3 r4 r6")],
    correction: &[("one", "d r_d r2_d r4_d r7_d d2 r3_d2 r4_d2 r_d8")],
};

pub const MEAN_COAT: SplitTerms = SplitTerms {
    isotropic: &[("one", "one r2 r3 r4 r6")],
    correction: &[("one", "d r_d r3_d r4_d r5_d r7_d d2 r_d2 r_d4 r2_d4 r7_d8")],
};
