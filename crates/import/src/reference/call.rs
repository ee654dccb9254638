//! One call as the driver takes it, and what the word program says that it leaves behind.

use ir::{Passing, Signature};

use crate::Source;

const MAX_ARGUMENTS: usize = 64;
/// Arrays start on a multiple of this, with at least so many bytes between them that must not change.
const GAP: usize = 64;

pub struct Call {
    /// The pair of arguments that are one pointer.
    pub equal: Option<(usize, usize)>,
    pub inputs: Vec<u64>,
    pub request: Vec<u8>,
    /// The bits of the result that count, their value, and the memory.
    pub result: (u64, u64),
    pub memory: Vec<u8>,
}

/// Where each array starts, and where the last ends.
fn layout(signature: &Signature, equal: Option<(usize, usize)>) -> (Vec<Option<usize>>, usize) {
    let size = |parameter: &ir::Parameter| match parameter.passing {
        Passing::Array { cell_bits, len, .. } => Some(len * cell_bits as usize / 8),
        _ => None,
    };
    let mut sizes: Vec<_> = signature.parameters.iter().map(size).collect();
    if let Some((kept, merged)) = equal {
        sizes[kept] = sizes[kept].max(sizes[merged]);
    }
    let mut end = GAP;
    let place = |size: Option<usize>| {
        let next = end + size?.next_multiple_of(GAP) + GAP;
        Some(std::mem::replace(&mut end, next))
    };
    let mut starts: Vec<_> = sizes.into_iter().map(place).collect();
    if let Some((kept, merged)) = equal {
        starts[merged] = starts[kept];
    }
    (starts, end)
}

impl Call {
    /// `None` if equal pointers make the inputs break their bounds. `signed` marks the arguments
    /// that are extended with their sign, argument i is a copy of argument `first[i]`, and `filler`
    /// gives the bytes that are no input.
    pub fn new(
        source: &Source,
        signed: &[bool],
        first: &[usize],
        mut inputs: Vec<u64>,
        equal: Option<(usize, usize)>,
        filler: impl FnMut() -> u8,
    ) -> Option<Call> {
        let (signature, (starts, size)) = (&source.signature, layout(&source.signature, equal));
        let bytes_of = |((parameter, cell), bits): (ir::Place, u32)| {
            let (start, size) = (starts[parameter]?, bits as usize / 8);
            Some(start + cell * size..start + (cell + 1) * size)
        };
        let mut memory: Vec<u8> = std::iter::repeat_with(filler).take(size).collect();
        let mut arguments: Vec<u64> = starts
            .iter()
            .map(|start| start.unwrap_or(0) as u64)
            .collect();
        for (place @ ((parameter, _), bits), &input) in signature.inputs().into_iter().zip(&inputs)
        {
            match bytes_of(place) {
                Some(range) => {
                    memory[range].copy_from_slice(&input.to_le_bytes()[..bits as usize / 8])
                }
                None if signed.get(parameter) == Some(&true) => {
                    arguments[parameter] = ((input << (64 - bits)) as i64 >> (64 - bits)) as u64
                }
                None => arguments[parameter] = input,
            }
        }
        for (place, input) in signature.inputs().into_iter().zip(&mut inputs) {
            if let Some(range) = bytes_of(place) {
                *input = memory[range]
                    .iter()
                    .rev()
                    .fold(0, |word, &byte| word << 8 | u64::from(byte));
            }
        }
        if !source.requires.holds(&inputs, &[]) {
            return None;
        }
        let mut arguments: Vec<u64> = first.iter().map(|&index| arguments[index]).collect();
        arguments.resize(MAX_ARGUMENTS, 0);
        let offsets = first.iter().rev().fold(0, |mask, &index| {
            mask << 1 | u64::from(starts[index].is_some())
        });
        let head = [size as u64].into_iter().chain(arguments).chain([offsets]);
        let request = head
            .flat_map(u64::to_le_bytes)
            .chain(memory.iter().copied())
            .collect();

        let outputs = source.program.run(&inputs);
        for (range, output) in signature
            .stored_outputs()
            .into_iter()
            .filter_map(bytes_of)
            .zip(&outputs)
        {
            let size = range.len();
            memory[range].copy_from_slice(&output.to_le_bytes()[..size]);
        }
        let result = signature
            .returns
            .zip(outputs.last())
            .map_or((0, 0), |(bits, &value)| (u64::MAX >> (64 - bits), value));
        Some(Call {
            equal,
            inputs,
            request,
            result,
            memory,
        })
    }

    /// Takes this call's answer from the front of `answers`, and says whether it is the expected one.
    pub fn agrees(&self, answers: &mut &[u8]) -> bool {
        let Some((result, rest)) = answers.split_first_chunk() else {
            return false;
        };
        let Some((memory, rest)) = rest.split_at_checked(self.memory.len()) else {
            return false;
        };
        *answers = rest;
        u64::from_le_bytes(*result) & self.result.0 == self.result.1 && memory == self.memory
    }
}
