//! Byte strings of every length are read and written a word at a time.

use ir::{Access, Atom, Op, Program, Signature, Statement};
use limbsmith_search::{Target, compile, statistics};

use crate::compile::assert_computes;
use crate::random::array;

fn push(program: &mut Program, op: Op) -> u32 {
    program.statements.push(Statement { bits: 64, op });
    program.statements.len() as u32 - 1
}

/// Reads `len` bytes into words, adds 1 to each word, and writes them out again.
fn round_trip(len: usize, big_endian: bool, horner: bool) -> Program {
    let place = |index: usize| if big_endian { len - 1 - index } else { index };
    let mut program = Program {
        inputs: vec![8; len],
        statements: Vec::new(),
        outputs: vec![Atom::Const(0); len],
    };
    for start in (0..len).step_by(8) {
        let count = (len - start).min(8);
        let byte = |index| Atom::Input(place(start + index) as u32);
        let mut word = byte(if horner { count - 1 } else { 0 });
        for index in 1..count {
            let join = match horner {
                true => Op::Join(byte(count - 1 - index), word, 8),
                false => Op::Join(word, byte(index), 8 * index as u32),
            };
            word = Atom::Low(push(&mut program, join));
        }
        word = Atom::Low(push(
            &mut program,
            Op::Add(word, Atom::Const(1), Atom::Const(0)),
        ));
        for index in start..start + count {
            let split = push(&mut program, Op::Split(word, 8));
            program.outputs[place(index)] = Atom::Low(split);
            word = Atom::High(split);
        }
    }
    program
}

#[test]
fn bytes_move_as_words() {
    let target = Target::default();
    for len in 1..=33 {
        let signature = Signature {
            parameters: vec![
                array("out", 8, len, Access::Write),
                array("in", 8, len, Access::Read),
            ],
            returns: None,
            may_alias: vec![(0, 1)],
        };
        for (big_endian, horner) in [(false, false), (false, true), (true, false), (true, true)] {
            let program = round_trip(len, big_endian, horner);
            let routine = compile(&program, &signature, &target).unwrap();
            assert_computes(&routine, &program, &signature, &target, len as u64);
            let per_word = if big_endian { 5 } else { 3 };
            let limit = 2 + per_word * (len / 8) + 5 * (len % 8) + 3 * (len % 8).min(1);
            let count = statistics(&routine).instructions;
            assert!(
                count <= limit,
                "{count} instructions for {len} bytes ({big_endian}, {horner})"
            );
        }
    }
}
