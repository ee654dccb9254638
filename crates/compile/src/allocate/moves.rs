//! Copies between registers and slots, one at a time or all at once.

use iced_x86::Mnemonic;

use super::state::State;
use super::{Location, Places};
use crate::machine::{
    Address, Argument, Base, Constant, Edge, Function, Line, Register, Value, members,
};

/// One of several copies that happen at once. A constant need not come from anywhere.
#[derive(Clone, Copy)]
pub struct Move {
    pub value: Value,
    pub from: Option<Location>,
    pub to: Location,
}

/// A copy that has a register at one end at least.
pub fn copy(function: &Function, value: Value, from: Location, to: Location) -> Line {
    let size = function.sizes[value.index()];
    let argument = |location| match location {
        Location::Register(register) => Argument::Register(register, size),
        Location::Slot(slot) => Argument::Memory(Address::at(Base::Slot(slot)), size),
    };
    Line::new(whole_move(function, value), [argument(to), argument(from)])
}

fn whole_move(function: &Function, value: Value) -> Mnemonic {
    match (function.is_vector(value), function.vex) {
        (false, _) => Mnemonic::Mov,
        (true, false) => Mnemonic::Movdqa,
        (true, true) => Mnemonic::Vmovdqa,
    }
}

/// Puts a value in a register, from its place or, if it is a constant, from nothing.
pub fn fetch(
    function: &Function,
    value: Value,
    from: Option<Location>,
    to: Register,
    keeps_flags: bool,
) -> Line {
    let size = function.sizes[value.index()];
    let register = |size| Argument::Register(to, size);
    match (from, function.constants[value.index()]) {
        (Some(from), _) => copy(function, value, from, Location::Register(to)),
        (_, Some(Constant::Word(0))) if !keeps_flags => Line::new(Mnemonic::Xor, [register(4); 2]),
        (_, Some(Constant::Word(word))) => {
            let size = if word >> 32 == 0 { 4 } else { 8 };
            Line::new(
                Mnemonic::Mov,
                [register(size), Argument::Immediate(word as i64)],
            )
        }
        (_, Some(Constant::Address(address))) => {
            Line::new(Mnemonic::Lea, [register(8), Argument::Memory(address, 8)])
        }
        (_, Some(Constant::Stored(address))) => Line::new(
            whole_move(function, value),
            [register(size), Argument::Memory(address, size)],
        ),
        (_, Some(Constant::ZeroVector)) if function.vex => {
            Line::new(Mnemonic::Vpxor, [register(size); 3])
        }
        (_, Some(Constant::ZeroVector)) => Line::new(Mnemonic::Pxor, [register(size); 2]),
        (None, None) => unreachable!("a live value has a place"),
    }
}

impl State<'_> {
    /// The moves along an edge.
    pub fn connect(&mut self, exit: &Places, edge: &Edge, entry: &Places) -> Vec<Line> {
        let parameters = &self.function.blocks[edge.target].parameters;
        let (mut moves, mut kept) = (Vec::new(), 0);
        for (&value, place) in entry {
            let position = parameters.iter().position(|&parameter| parameter == value);
            let value = position.map_or(value, |position| edge.arguments[position]);
            let source = exit.get(&value).copied().unwrap_or_default();
            for to in place.locations() {
                if source.locations().all(|from| from != to) {
                    moves.push(Move {
                        value,
                        from: source.best(),
                        to,
                    });
                } else if let Location::Register(register) = to {
                    kept |= 1 << register;
                }
            }
        }
        self.move_at_once(moves, kept)
    }

    /// Orders the moves, and breaks their cycles. The registers in `kept` survive.
    pub fn move_at_once(&mut self, mut moves: Vec<Move>, mut kept: u32) -> Vec<Line> {
        let mut lines = Vec::new();
        while !moves.is_empty() {
            let sources = moves.iter().filter_map(|pending| match pending.from {
                Some(Location::Register(register)) => Some(1 << register),
                _ => None,
            });
            let busy = sources.fold(kept, |set, register| set | register);
            let is_ready = |&at: &usize| moves.iter().all(|other| other.from != Some(moves[at].to));
            // Stores free registers, and loads take them.
            let urgency = |&at: &usize| {
                let is_register = |location| matches!(location, Some(Location::Register(_)));
                (
                    is_register(Some(moves[at].to)),
                    !is_register(moves[at].from),
                )
            };
            if let Some(at) = (0..moves.len()).filter(is_ready).min_by_key(urgency) {
                let ready = moves.swap_remove(at);
                self.transfer(ready, busy, &mut lines);
                if let Location::Register(register) = ready.to {
                    kept |= 1 << register;
                }
                continue;
            }
            let blocking = moves
                .iter()
                .find(|pending| pending.from == Some(moves[0].to));
            let Move { value, from, .. } = *blocking.expect("no move is ready");
            let to = match self.spare(value, busy) {
                Some(register) => Location::Register(register),
                None => Location::Slot(self.slots.fresh(self.function.sizes[value.index()])),
            };
            self.transfer(Move { value, from, to }, busy, &mut lines);
            moves
                .iter_mut()
                .filter(|pending| pending.from == from)
                .for_each(|pending| pending.from = Some(to));
        }
        lines
    }

    fn spare(&self, value: Value, busy: u32) -> Option<Register> {
        let free = self.function.registers(self.function.is_vector(value)) & !busy;
        members(free).min_by_key(|register| crate::machine::PRESERVED >> register & 1)
    }

    fn transfer(&mut self, Move { value, from, to }: Move, busy: u32, lines: &mut Vec<Line>) {
        let function = self.function;
        let through = |register| {
            [
                fetch(function, value, from, register, false),
                copy(function, value, Location::Register(register), to),
            ]
        };
        match (from, to, self.spare(value, busy)) {
            (_, Location::Register(register), _) => {
                lines.push(fetch(function, value, from, register, false))
            }
            (Some(from @ Location::Register(_)), ..) => lines.push(copy(function, value, from, to)),
            (.., Some(register)) => lines.extend(through(register)),
            (.., None) => {
                let register = self.spare(value, 0).expect("there are registers");
                // The borrowed register may hold the widest value of its kind.
                let same_kind = (0..function.sizes.len() as u32).map(Value);
                let same_kind = same_kind
                    .filter(|&other| function.is_vector(other) == function.is_vector(value));
                let widest = same_kind
                    .max_by_key(|other| function.sizes[other.index()])
                    .unwrap_or(value);
                let slot = Location::Slot(self.slots.fresh(function.sizes[widest.index()]));
                lines.push(copy(function, widest, Location::Register(register), slot));
                lines.extend(through(register));
                lines.push(copy(function, widest, slot, Location::Register(register)));
            }
        }
    }
}
