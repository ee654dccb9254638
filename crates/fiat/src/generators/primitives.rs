//! Helpers on single words, and the functions that several generators share.

use dashu_int::UBig;
use field::multiword::ZERO;
use ir::{Atom, Builder, Formula};

use crate::function::{Draft, constant, minus, plus, product, times};
use crate::numbers::{limbs_of_ones, ones};
use crate::{Cell, Function, Type};

/// `addcarryx` and `subborrowx` at each width, `mulx` if a width is the word's, and `cmovznz`.
pub fn all(word_bits: u32, widths: &[u32]) -> Vec<Function> {
    let carries = widths
        .iter()
        .flat_map(|&width| [true, false].map(|adds| with_carry(word_bits, width, adds)));
    let mulx = widths.contains(&word_bits).then(|| mulx(word_bits));
    let word = Type::scalar(Cell::Word, ones(word_bits));
    let cmovznz = select(word_bits, &word, &format!("cmovznz_u{word_bits}"));
    let functions = carries.chain(mulx).chain([cmovznz]);
    functions
        .map(|function| Function {
            is_primitive: true,
            ..function
        })
        .collect()
}

fn with_carry(word_bits: u32, width: u32, adds: bool) -> Function {
    let (limb, bit) = (
        Type::scalar(Cell::Word, ones(width)),
        Type::scalar(Cell::Carry(width), 1),
    );
    let mut draft = Draft::new(word_bits);
    let [c, a, b] = [&bit, &limb, &limb].map(|of| draft.input(of));
    let ir = &mut draft.ir;
    let (word, carry) = match adds {
        true => ir.add(a.atoms[0], b.atoms[0], c.atoms[0]),
        false => ir.sub(a.atoms[0], b.atoms[0], c.atoms[0]),
    };
    let (low, above) = ir.split(word, width);
    let low = draft.output(&limb, vec![low]).scalar();
    let high = draft.output(
        &bit,
        vec![if adds && width < word_bits {
            above
        } else {
            carry
        }],
    );
    let high = times(UBig::ONE << width as usize, high.scalar());
    let combine = if adds { plus } else { minus };
    let exact = combine(combine(a.scalar(), b.scalar()), c.scalar());
    draft
        .ensures
        .push(Formula::Equal(combine(low, high), exact));
    match adds {
        true => draft.finish(&format!("addcarryx_u{width}"), "adds with a carry."),
        false => draft.finish(&format!("subborrowx_u{width}"), "subtracts with a borrow."),
    }
}

fn mulx(word_bits: u32) -> Function {
    let word = Type::scalar(Cell::Word, ones(word_bits));
    let mut draft = Draft::new(word_bits);
    let [a, b] = [&word; 2].map(|of| draft.input(of));
    let (low, high) = draft.ir.mul(a.atoms[0], b.atoms[0]);
    let [low, high] = [low, high].map(|half| draft.output(&word, vec![half]).scalar());
    let whole = plus(low, times(UBig::ONE << word_bits as usize, high));
    draft
        .ensures
        .push(Formula::Equal(whole, product(a.scalar(), b.scalar())));
    draft.finish(
        &format!("mulx_u{word_bits}"),
        "gives both words of a product.",
    )
}

/// `out1 = arg1 ? arg3 : arg2`.
pub fn select(word_bits: u32, of: &Type, name: &str) -> Function {
    let mut draft = Draft::new(word_bits);
    let [bit, zero, one] = [&Type::scalar(Cell::Bit, 1), of, of].map(|of| draft.input(of));
    let pairs = zero.atoms.iter().zip(&one.atoms);
    let chosen = pairs
        .map(|(&zero, &one)| draft.ir.select(bit.atoms[0], one, zero))
        .collect();
    let out = draft.output(of, chosen);
    let case = |value: u8, chosen| {
        Formula::All(vec![
            Formula::Equal(bit.scalar(), constant(value)),
            out.equals(chosen),
        ])
    };
    draft
        .ensures
        .push(Formula::Any(vec![case(0, &zero), case(1, &one)]));
    draft.finish(name, "copies arg2 if arg1 is 0, and else arg3.")
}

/// The type of an encoded number of this many bits, and the positions of its bytes and of its end.
pub fn bytes(bits: u32) -> (Type, Vec<u32>) {
    let positions: Vec<u32> = (0..=bits.div_ceil(8)).map(|i| 8 * i).collect();
    (
        Type::array(Cell::Byte, limbs_of_ones(&positions, bits)),
        positions,
    )
}

/// Deals the bits of some limbs out to others. Both lists of positions include the end. No limb
/// exceeds its width; the last limbs take whatever is left, as far as it fits in a word.
pub fn repack(ir: &mut Builder, limbs: &[Atom], from: &[u32], to: &[u32]) -> Vec<Atom> {
    let mut packed = vec![ZERO; to.len() - 1];
    for (index, &limb) in limbs.iter().enumerate() {
        let (mut rest, mut position) = (limb, from[index]);
        while rest != ZERO {
            let target = to[..packed.len()].partition_point(|&start| start <= position) - 1;
            let piece;
            (piece, rest) = match target + 1 == packed.len()
                || to[target + 1] >= from[index + 1] && index + 1 < limbs.len()
            {
                true => (rest, ZERO),
                false => ir.split(rest, to[target + 1] - position),
            };
            packed[target] = ir.join(packed[target], piece, position - to[target]);
            position = to[target + 1];
        }
    }
    packed
}

/// The positions of `len` full words, and of their end.
pub fn word_positions(len: usize, word_bits: u32) -> Vec<u32> {
    (0..=len as u32).map(|i| i * word_bits).collect()
}

/// The bytes of a number that fits in them. The last one is masked too, so that the checker sees
/// that it is a byte.
pub fn to_bytes(ir: &mut Builder, words: &[Atom], count: usize) -> Vec<Atom> {
    let mut bytes = repack(
        ir,
        words,
        &word_positions(words.len(), ir.bits()),
        &word_positions(count + 1, 8),
    );
    bytes.truncate(count);
    bytes
}
