//! The forms of the built-in scenes. All but the checkers stand on y = 0, around the y axis.

use crate::mesh::Mesh;
use glam::{DQuat, DVec2, DVec3};
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// The point `turns` of the way around the y axis from the back, so that seams face away from the camera.
fn around_y(turns: f64, radius: f64, height: f64) -> DVec3 {
    let (sin, cos) = (TAU * turns).sin_cos();
    DVec3::new(-radius * sin, height, -radius * cos)
}

/// A Catmull-Rom spline that passes `points` at equal steps as `along` goes from 0 to 1.
fn spline(points: &[(f64, f64)], along: f64) -> DVec2 {
    let last = points.len() - 1;
    let segment = ((along * last as f64) as usize).min(last - 1);
    let t = along * last as f64 - segment as f64;
    let [a, b, c, d] =
        [segment.saturating_sub(1), segment, segment + 1, (segment + 2).min(last)].map(|i| DVec2::from(points[i]));
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

/// Turns a profile of (radius, height) on a lathe.
fn lathe(columns: usize, rows: usize, profile: impl Fn(f64) -> DVec2) -> Mesh {
    Mesh::surface(columns, rows, |u, v| {
        let point = profile(v);
        around_y(u, point.x, point.y)
    })
}

/// A tube along a closed curve whose tangent never points along z.
fn tube(segments: usize, sides: usize, radius: f64, curve: impl Fn(f64) -> DVec3) -> Mesh {
    Mesh::surface(segments, sides, |u, v| {
        let tangent = (curve(u + 1e-4) - curve(u - 1e-4)).normalize();
        let back = DVec3::NEG_Z.reject_from_normalized(tangent).normalize();
        curve(u) + radius * (DQuat::from_axis_angle(tangent, -TAU * v) * back)
    })
}

/// 1 across.
pub fn sphere() -> Mesh {
    lathe(48, 24, |v| 0.5 * DVec2::new((PI * v).sin(), 1.0 - (PI * v).cos()))
}

/// 1 across and 0.2 high, with rounded edges.
pub fn plinth() -> Mesh {
    const EDGE_RADIUS: f64 = 0.012;
    let edge = |height: f64, start_angle: f64| {
        let centre = DVec2::new(0.5 - EDGE_RADIUS, height);
        [0.0, 0.5, 1.0].map(|share| centre + EDGE_RADIUS * DVec2::from_angle(start_angle + share * FRAC_PI_2))
    };
    let lower = edge(EDGE_RADIUS, -FRAC_PI_2);
    let upper = edge(0.2 - EDGE_RADIUS, 0.0);
    let profile = [&[DVec2::ZERO][..], &lower, &upper, &[DVec2::new(0.0, 0.2)]].concat();
    let rows = profile.len() - 1;
    lathe(72, rows, |v| profile[(v * rows as f64).round() as usize])
}

/// A long-necked bottle vase, 1 high.
pub fn vase() -> Mesh {
    #[rustfmt::skip]
    const PROFILE: [(f64, f64); 15] = [
        (0.0, 0.0), (0.085, 0.0), (0.125, 0.025), (0.195, 0.13), (0.235, 0.28), (0.205, 0.43), (0.12, 0.56),
        (0.06, 0.69), (0.045, 0.82), (0.058, 0.93), (0.085, 0.985), (0.078, 1.0), (0.052, 0.965), (0.03, 0.88),
        (0.0, 0.84),
    ];
    lathe(44, 42, |v| spline(&PROFILE, v)).grounded()
}

/// 1 across and 0.34 high.
pub fn bowl() -> Mesh {
    #[rustfmt::skip]
    const PROFILE: [(f64, f64); 13] = [
        (0.0, 0.0), (0.14, 0.002), (0.29, 0.06), (0.41, 0.17), (0.478, 0.28), (0.498, 0.326), (0.492, 0.34),
        (0.478, 0.33), (0.457, 0.285), (0.39, 0.182), (0.275, 0.08), (0.135, 0.028), (0.0, 0.018),
    ];
    lathe(60, 24, |v| spline(&PROFILE, v)).grounded()
}

/// An upright trefoil, about 1 across, that stands on two of its lobes.
pub fn knot() -> Mesh {
    let trefoil = |turns: f64| {
        let t = TAU * turns;
        let x = t.sin() + 2.0 * (2.0 * t).sin();
        let y = 2.0 * (2.0 * t).cos() - t.cos();
        0.145 * DVec3::new(x, y, -1.05 * (3.0 * t).sin())
    };
    tube(150, 18, 0.092, trefoil).grounded()
}

/// A thin upright hoop, about 1 across.
pub fn ring() -> Mesh {
    tube(72, 8, 0.022, |turns| 0.48 * DVec2::from_angle(TAU * turns).extend(0.0)).grounded()
}

/// A cloth over a round stand that is 1 across and 0.7 high. It falls in folds and spreads on the ground.
pub fn drape() -> Mesh {
    #[rustfmt::skip]
    const PROFILE: [(f64, f64); 7] =
        [(0.73, 0.004), (0.645, 0.035), (0.585, 0.2), (0.545, 0.46), (0.515, 0.65), (0.46, 0.698), (0.33, 0.7)];
    const ROWS: usize = 19;
    Mesh::surface(168, ROWS, |u, v| {
        // The last row closes the flat top.
        let along = v * ROWS as f64 / (ROWS - 1) as f64;
        if v == 1.0 {
            return DVec3::new(0.0, 0.7, 0.0);
        }
        let point = spline(&PROFILE, along);
        let fall = (1.0 - point.y / 0.7).max(0.0);
        // Slower waves vary the folds' spacing, lean and depth, so that no two are alike.
        let angle = TAU * u;
        let phase = 13.0 * angle + 1.3 * (3.0 * angle + 1.0).sin() + 1.1 * fall * (5.0 * angle).sin();
        let fold = (phase.sin() + 0.22 * (2.0 * phase).cos()) * (0.8 + 0.25 * (4.0 * angle + 2.0).sin());
        let depth = 0.085 * fall.powf(0.75);
        // Each fold swings sideways as it swings out, which rounds its crest.
        around_y(u - 0.035 * depth * (2.0 * phase).sin(), point.x + depth * fold, point.y)
    })
}

/// A round brilliant, 1 across, lying on one of its lower facets with its table towards +z.
pub fn gem() -> Mesh {
    let crown_slope = 34.5f64.to_radians().tan();
    let pavilion_angle = 40.75f64.to_radians();
    let girdle_height = 0.5 * pavilion_angle.tan();
    let tilt = DQuat::from_rotation_x(pavilion_angle);
    let at = |sixteenths: i32, radius: f64, height: f64| tilt * around_y(f64::from(sixteenths) / 16.0, radius, height);
    // A point at an odd sixteenth lies in the planes of both main facets beside it, which see it nearer the axis.
    let nearer = (TAU / 16.0).cos();
    let girdle = |i| at(i, 0.5, girdle_height);
    let table = |i| at(i, 0.28, girdle_height + (0.5 - 0.28) * crown_slope);
    let star = |i| at(i, 0.39, girdle_height + (0.5 - 0.39 * nearer) * crown_slope);
    let lower = |i| at(i, 0.14, 0.14 * nearer * pavilion_angle.tan());

    let mut mesh = Mesh::default();
    mesh.add_facet(&(0..16).step_by(2).map(table).collect::<Vec<_>>());
    for i in (0..16).step_by(2) {
        mesh.add_facet(&[table(i), star(i + 1), table(i + 2)]);
        mesh.add_facet(&[table(i), star(i - 1), girdle(i), star(i + 1)]);
        mesh.add_facet(&[DVec3::ZERO, lower(i + 1), girdle(i), lower(i - 1)]);
        for j in [i, i + 1] {
            mesh.add_facet(&[star(i + 1), girdle(j), girdle(j + 1)]);
            mesh.add_facet(&[lower(i + 1), girdle(j + 1), girdle(j)]);
        }
    }
    mesh.grounded()
}

/// Half the unit squares of a board 24 wide and 9 high, centred and facing +z. A half turn about z gives the others.
pub fn checkers() -> Mesh {
    let mut mesh = Mesh::default();
    for (column, row) in (0..9).flat_map(|row| (row % 2..24).step_by(2).map(move |column| (column, row))) {
        let corner = DVec3::new(f64::from(column) - 12.0, f64::from(row) - 4.5, 0.0);
        mesh.add_facet(&[corner, corner + DVec3::X, corner + DVec3::X + DVec3::Y, corner + DVec3::Y]);
    }
    mesh
}
