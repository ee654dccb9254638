//! One step of Bernstein and Yang's inversion, in its original form, which starts from δ = 1.
//!
//! | if | δ, f, g, v, r become |
//! |---|---|
//! | δ > 0 and g is odd | 1 − δ, g, (g − f)/2, 2r, r − v |
//! | else if g is odd | 1 + δ, f, (g + f)/2, 2v, r + v |
//! | else | 1 + δ, f, g/2, 2v, r |
//!
//! δ is a word, and f and g are one limb wider than p, all in two's complement. v and r are taken
//! modulo p.

use field::multiword::{Int, ZERO, power_of_two};
use ir::{Atom, Builder, Expr, Formula, Operation};

use super::montgomery::Montgomery;
use super::primitives::word_positions;
use crate::function::{Draft, constant, minus, plus, times};
use crate::numbers::ones;
use crate::{Cell, Type};

fn select(ir: &mut Builder, bit: Atom, a: &[Atom], b: &[Atom]) -> Vec<Atom> {
    let other = |i| b.get(i).copied().unwrap_or(ZERO);
    (0..a.len())
        .map(|i| ir.select(bit, a[i], other(i)))
        .collect()
}

/// The lowest bit of x, and x / 2.
fn halve(ir: &mut Builder, x: &[Atom]) -> (Atom, Vec<Atom>) {
    let whole = Int::new(ir, x);
    let (bit, half) = whole.split_bits(ir, 1);
    (bit.word(0), half.padded(x.len()))
}

pub fn build(field: &Montgomery, draft: &mut Draft) {
    let (bits, len) = (field.held().word_bits, field.held().limbs() + 1);
    let (word, wide) = (Type::scalar(Cell::Word, ones(bits)), Type::words(len, bits));
    let [delta, f, g] = [&word, &wide, &wide].map(|of| draft.input(of));
    let [(v, v_value), (r, r_value)] = [(); 2].map(|()| field.input(draft, &field.words()));

    let ir = &mut draft.ir;
    let minus_delta = ir.sub(ZERO, delta.atoms[0], ZERO).0;
    let positive = ir.shr(minus_delta, bits - 1);
    let [(f_odd, half_f), (g_odd, half_g)] = [&f, &g].map(|x| halve(ir, &x.atoms));
    let swap = ir.select(positive, g_odd, ZERO);
    let odd = ir.select(swap, f_odd, g_odd);
    let signed_delta = ir.select(swap, minus_delta, delta.atoms[0]);
    let next_delta = ir.add(signed_delta, Atom::Const(1), ZERO).0;

    // For odd f and g, (g + f)/2 is ⌊g/2⌋ + ⌊f/2⌋ + 1, and (g − f)/2 is ⌊g/2⌋ − ⌊f/2⌋.
    let next_f = select(ir, swap, &g.atoms, &f.atoms);
    let term = select(ir, g_odd, &half_f, &[]);
    let (mut carry, mut borrow) = (ir.select(g_odd, f_odd, ZERO), ZERO);
    let mut next_g = Vec::new();
    for (&x, &y) in half_g.iter().zip(&term) {
        let (sum, difference);
        (sum, carry) = ir.add(x, y, carry);
        let kept = ir.select(odd, x, ZERO);
        (difference, borrow) = ir.sub(kept, y, borrow);
        next_g.push(ir.select(swap, difference, sum));
    }
    let doubled_top = ir.shl(next_g[len - 1], 1);
    next_g[len - 1] = ir.sar(doubled_top, 1);

    let minus_v = field.apply(draft, Operation::Neg, &[&v.atoms]);
    let ir = &mut draft.ir;
    let swapped_v = select(ir, swap, &r.atoms, &v.atoms);
    let terms = [
        select(ir, swap, &minus_v, &r.atoms),
        select(ir, odd, &swapped_v, &[]),
    ];
    let next_v = field.apply(draft, Operation::Add, &[&swapped_v, &swapped_v]);
    let next_r = field.apply(draft, Operation::Add, &[&terms[0], &terms[1]]);

    let positions = word_positions(len, bits);
    let next_delta = draft.output(&word, vec![next_delta]).scalar();
    let [next_f, next_g] = [next_f, next_g].map(|x| draft.output(&wide, x));
    let [next_v, next_r] = [next_v, next_r].map(|x| field.output(draft, &field.words(), x));

    let parity =
        |x: Expr, bit: u8| Formula::Equal(Expr::Mod(Box::new(x), 2u8.into()), constant(bit));
    let (f_value, g_value) = (f.value(&positions), g.value(&positions));
    let case = |mut claims: Vec<Formula>, sign: i8, adds: i8| {
        let (kept, doubled) = if sign < 0 {
            (&g, &r_value)
        } else {
            (&f, &v_value)
        };
        let with = |x: &Expr, y: &Expr| match adds {
            0 => x.clone(),
            1 => plus(x.clone(), y.clone()),
            _ => minus(x.clone(), y.clone()),
        };
        let twice_g = times(2, next_g.value(&positions));
        claims.extend([
            Formula::Congruent(
                next_delta.clone(),
                plus(constant(1), times(sign, delta.scalar())),
                power_of_two(bits),
            ),
            next_f.equals(kept),
            Formula::Congruent(
                twice_g,
                with(&g_value, &f_value),
                power_of_two(len as u32 * bits),
            ),
            field.congruent(next_v.clone(), times(2, doubled.clone())),
            field.congruent(next_r.clone(), with(&r_value, &v_value)),
        ]);
        Formula::All(claims)
    };
    // As in Fiat, δ counts as positive when its negation has the top bit set.
    let half = power_of_two(bits - 1);
    let g_is_odd = || parity(g.scalar(), 1);
    let negated = Expr::Mod(Box::new(times(-1, delta.scalar())), power_of_two(bits));
    let cases = vec![
        case(
            vec![
                g_is_odd(),
                Formula::AtMost(constant(half.clone()), negated.clone()),
            ],
            -1,
            -1,
        ),
        case(
            vec![g_is_odd(), Formula::AtMost(negated, constant(half - 1u8))],
            1,
            1,
        ),
        case(vec![parity(g.scalar(), 0)], 1, 0),
    ];
    // The two top bits of a half are equal, which fixes the one that the congruence leaves open.
    let (top, quarter) = (next_g.cells[len - 1].clone(), power_of_two(bits - 2));
    let extends_sign = vec![
        Formula::AtMost(top.clone(), constant(&quarter - 1u8)),
        Formula::AtMost(constant(quarter * 3u8), top),
    ];
    draft.requires.push(parity(f.scalar(), 1));
    draft
        .ensures
        .extend([Formula::Any(cases), Formula::Any(extends_sign)]);
}
