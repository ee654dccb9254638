//! Finds the polygon that bounds the number of division steps, for `proofs/Divstep/Hull.v`.
//!
//! The polygon is the convex hull of every point that the step maps reach from ±(1, 0) and ±(1, 1),
//! when each step also magnifies by 1/[`RATE`]. Coq checks the result exactly, at a slightly slower
//! rate, so the rounding here needs no trust.

use std::fmt::Write;

type Point = (f64, f64);

/// Just above the rate at which the worst inputs shrink, 0.740146….
const RATE: f64 = 0.740_15;
/// Coordinates are written as multiples of 2^-20.
const GRID: f64 = (1 << 20) as f64;
/// Leaves (1, 1) just outside, so that no state with g ≠ 0 is inside.
const INSET: f64 = 1.0 - 1.0 / (1 << 15) as f64;
/// A vertex that sticks out by less than this is dropped.
const TOLERANCE: f64 = 4e-6;
const ROUNDS: usize = 200;

/// `(steps, [u, v, q, r], divisor)`: the linear maps of `Bound.step_maps`.
const MAPS: [(i32, [f64; 4], f64); 9] = [
    (1, [0., 2., -1., 1.], 2.),
    (3, [0., 4., -2., 1.], 8.),
    (3, [0., 4., -2., 3.], 8.),
    (5, [0., 8., -4., 1.], 32.),
    (5, [0., 8., -4., 3.], 32.),
    (5, [0., 8., -4., 5.], 32.),
    (5, [0., 8., -4., 7.], 32.),
    (2, [8., 1., 0., 8.], 16.),
    (2, [8., -1., 0., 8.], 16.),
];

/// How far b lies to the right of the line from a to c.
fn bulge(a: Point, b: Point, c: Point) -> f64 {
    ((b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0)) / (c.0 - a.0).hypot(c.1 - a.1)
}

/// The lower half of the hull of ±points, from left to right (Andrew's monotone chain).
fn lower_hull(points: &[Point], tolerance: f64) -> Vec<Point> {
    let both_signs = points.iter().flat_map(|&(x, y)| [(x, y), (-x, -y)]);
    let mut sorted: Vec<Point> = both_signs.collect();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    sorted.dedup();
    let mut chain: Vec<Point> = Vec::new();
    for point in sorted {
        while matches!(chain[..], [.., a, b] if bulge(a, b, point) <= tolerance) {
            chain.pop();
        }
        chain.push(point);
    }
    chain.pop();
    chain
}

fn images((x, y): Point) -> [Point; 9] {
    MAPS.map(|(steps, [u, v, q, r], divisor)| {
        let scale = divisor * RATE.powi(steps);
        ((u * x + v * y) / scale, (q * x + r * y) / scale)
    })
}

/// The text of `Hull.v`.
pub fn source() -> String {
    let mut hull = vec![(1., 0.), (1., 1.)];
    for _ in 0..ROUNDS {
        let reached: Vec<Point> = hull.iter().copied().flat_map(images).collect();
        hull = lower_hull(&[hull, reached].concat(), 0.);
    }
    let mut text = String::from(
        "(** Printed by [cargo xtask hull]. *)\n\n\
         From Coq Require Import ZArith List.\nImport ListNotations.\nLocal Open Scope Z_scope.\n\n\
         (** Half of a polygon that is symmetric about 0, anticlockwise, in units of 2^-20. *)\n\
         Definition half_hull : list (Z * Z) := [",
    );
    for (index, (x, y)) in lower_hull(&hull, TOLERANCE).into_iter().enumerate() {
        let separator = if index == 0 { "" } else { ";" };
        let space = if index % 4 == 0 { "\n  " } else { " " };
        let [x, y] = [x, y].map(|coordinate| (coordinate * INSET * GRID).round());
        write!(text, "{separator}{space}({x}, {y})").expect("a string takes any text");
    }
    text + "\n].\n"
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_committed_hull_is_the_generated_one() {
        assert_eq!(super::source(), include_str!("../../proofs/Divstep/Hull.v"));
    }
}
