//! Words assembled from bytes become wide loads, and words cut into bytes become wide stores.

use ir::BitOp;

use super::builder::{Builder, ones};
use crate::graph::{Cell, Kind, Origin, Shift, Value};

/// Consecutive bytes of an input, read as a number and shifted left by whole bytes.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    cell: Cell,
    big_endian: bool,
    shift: u8,
}

impl Run {
    pub fn of(cell: Cell) -> Run {
        Run {
            cell,
            big_endian: false,
            shift: 0,
        }
    }

    fn reads_as(self, big_endian: bool) -> bool {
        self.cell.bytes == 1 || self.big_endian == big_endian
    }
}

impl Builder {
    /// Records that `shifted` is `value` shifted left by k bits.
    pub(super) fn shift_run(&mut self, value: Value, k: u32, shifted: Value) {
        if let Some(&run) = self.runs.get(&value) {
            let shift = run.shift + (k / 8) as u8;
            if k.is_multiple_of(8) && shift + run.cell.bytes <= 8 {
                self.runs.insert(shifted, Run { shift, ..run });
            }
        }
    }

    /// The sum of two runs that are neighbours both in memory and in the word.
    pub(super) fn join_runs(&mut self, a: Value, b: Value) -> Option<Value> {
        let (a, b) = (*self.runs.get(&a)?, *self.runs.get(&b)?);
        let (low, high) = if a.shift < b.shift { (a, b) } else { (b, a) };
        let big_endian = high.cell.offset < low.cell.offset;
        let (first, second) = if big_endian { (high, low) } else { (low, high) };
        let neighbours = low.cell.pointer == high.cell.pointer
            && low.shift + low.cell.bytes == high.shift
            && first.cell.offset + u32::from(first.cell.bytes) == second.cell.offset;
        if !(neighbours && low.reads_as(big_endian) && high.reads_as(big_endian)) {
            return None;
        }
        let bytes = low.cell.bytes + high.cell.bytes;
        let cell = Cell {
            bytes,
            ..first.cell
        };
        let loaded = self.load(cell, big_endian)?;
        self.runs.insert(
            loaded,
            Run {
                big_endian,
                ..Run::of(cell)
            },
        );
        Some(self.shift(Shift::Left, loaded, 8 * u32::from(low.shift)))
    }

    /// Reads 2 to 8 bytes with one load that stays inside the array, if there is one.
    fn load(&mut self, cell: Cell, big_endian: bool) -> Option<Value> {
        let Origin::Pointer(parameter) = self.graph.origin(cell.pointer) else {
            unreachable!("cells are read through pointers");
        };
        let bytes = cell.bytes.next_power_of_two();
        let last_start = self.sizes[parameter as usize].checked_sub(bytes.into())?;
        let offset = cell.offset.min(last_start);
        let mut word = self.leaf(Origin::Cell(Cell {
            offset,
            bytes,
            ..cell
        }));
        let mut below = cell.offset - offset;
        if big_endian {
            word = self.swap_bytes(word);
            below = 8 - below - u32::from(cell.bytes);
        }
        let word = self.shift(Shift::Right, word, 8 * below);
        Some(self.low_bits(word, 8 * u32::from(cell.bytes)))
    }

    fn swap_bytes(&mut self, word: Value) -> Value {
        let operands = [word, Value::NONE, Value::NONE];
        self.node(Kind::SwapBytes, operands, [u64::MAX, 0]).0
    }

    /// A word and a shift count that give the same low `bits` as `value`.
    fn slice(&self, mut value: Value, bits: u32) -> (Value, u32) {
        let mut shift = 0;
        while let Some(node) = self.definition(value) {
            let mask = self.graph.constant(node.operands[1]).unwrap_or(0);
            match node.kind {
                Kind::Bitwise(BitOp::And) if !mask >> shift & ones(bits) == 0 => {}
                Kind::Shift(Shift::Right, k) if shift + u32::from(k) + bits <= 64 => {
                    shift += u32::from(k);
                }
                _ => break,
            }
            value = node.operands[0];
        }
        (value, shift)
    }

    /// Stores each value in its cell, with as few stores as it can.
    pub fn store_all(&mut self, mut stores: &[(Cell, Value)]) {
        while let Some(&(first, value)) = stores.first() {
            let counts = [8, 4, 2].map(|bytes| usize::from(bytes / first.bytes));
            let mut groups = counts.into_iter().filter(|&count| count > 1);
            let merged = groups.find_map(|n| Some((n, self.merge(stores.get(..n)?)?)));
            let (count, word) = merged.unwrap_or((1, value));
            let bytes = first.bytes * count as u8;
            let kind = Kind::Store(Cell { bytes, ..first });
            self.node(kind, [word, first.pointer, Value::NONE], [0, 0]);
            stores = &stores[count..];
        }
    }

    /// One word whose low bytes are those of all these stores, if they are slices of one.
    fn merge(&mut self, stores: &[(Cell, Value)]) -> Option<Value> {
        let first = stores[0].0;
        if stores.iter().any(|(cell, _)| cell.pointer != first.pointer) {
            return None;
        }
        let bits = 8 * u32::from(first.bytes);
        let slices: Vec<_> = stores.iter().map(|s| self.slice(s.1, bits)).collect();
        let (word, start) = slices[0];
        let mut steps = (0..).step_by(bits as usize).zip(&slices);
        if steps.clone().all(|(step, &s)| s == (word, start + step)) {
            return Some(self.shift(Shift::Right, word, start));
        }
        if bits == 8 && steps.all(|(step, s)| (s.0, s.1 + step) == (word, start)) {
            let raised = self.shift(Shift::Left, word, 56 - start);
            return Some(self.swap_bytes(raised));
        }
        None
    }
}
