// Prints the nanoseconds of each cell, ours then the peer's. A `main` is appended.
#![allow(unused)]

use std::hint::black_box;
use std::time::Instant;

const BATCHES: usize = 400;
const CALLS: usize = 512;

/// The operation may be inlined into the loop, as it would be into a caller.
#[inline(never)]
fn batch<T: Copy>(start: T, spread: usize, step: impl Fn(&mut T, &T)) -> f64 {
    let (mut x, y, spread) = black_box(([start; 4], start, spread));
    let clock = Instant::now();
    for i in 0..CALLS {
        step(&mut x[i & spread & 3], &y);
    }
    black_box(&x);
    clock.elapsed().as_secs_f64() * 1e9 / CALLS as f64
}

fn cells<A: Copy, B: Copy>(a: A, ours: impl Fn(&mut A, &A), b: B, theirs: impl Fn(&mut B, &B)) {
    for spread in [0, 3] {
        let rounds = (0..BATCHES).map(|_| (batch(a, spread, &ours), batch(b, spread, &theirs)));
        let (ours, theirs) = rounds.fold((1e9, 1e9), |(a, b), (c, d)| (c.min(a), d.min(b)));
        print!("{ours} {theirs} ");
    }
}

macro_rules! race {
    ($ours:ident, $start:expr, $mul:expr, $square:expr) => {
        cells($ours::Fe::from_hex("3"), |x, y| *x *= y, $start, $mul);
        cells($ours::Fe::from_hex("3"), |x, _| *x = x.square(), $start, $square);
        println!();
    };
}

macro_rules! fiat {
    ($ours:ident, $module:ident, $limbs:literal, $input:ident, $output:ident, $mul:ident, $square:ident) => {{
        use fiat_crypto::$module::*;
        race!(
            $ours,
            $input([3; $limbs]),
            |x, y| {
                let mut r = $output([0; $limbs]);
                $mul(&mut r, x, y);
                x.0 = r.0;
            },
            |x, _| {
                let mut r = $output([0; $limbs]);
                $square(&mut r, x);
                x.0 = r.0;
            }
        );
    }};
}

macro_rules! arkworks {
    ($ours:ident, $field:ty) => {
        race!($ours, <$field>::from(3), |x, y| *x *= y, |x, _| {
            ark_ff::Field::square_in_place(x);
        });
    };
}
