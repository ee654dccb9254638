//! What is in each register and slot at one point of the code.

use super::{Location, Place, Places, Slot};
use crate::machine::{Function, PRESERVED, Register, Size, Value, members};

/// The slots of a function. They keep their numbers from one pass to the next.
pub struct Slots {
    pub kinds: Vec<Slot>,
    /// The slot of each value that outlives its block.
    own: Vec<Option<u32>>,
    /// The slots that values share within a block.
    shared: Vec<u32>,
}

impl Slots {
    pub fn new(function: &Function) -> Slots {
        Slots {
            kinds: Vec::new(),
            own: vec![None; function.sizes.len()],
            shared: Vec::new(),
        }
    }

    pub fn fresh(&mut self, size: Size) -> u32 {
        self.kinds.push(Slot::Spill(size));
        self.kinds.len() as u32 - 1
    }

    /// The slot of an argument.
    pub fn named(&mut self, kind: Slot) -> u32 {
        let known = self.kinds.iter().position(|&other| other == kind);
        known.unwrap_or_else(|| {
            self.kinds.push(kind);
            self.kinds.len() - 1
        }) as u32
    }

    pub fn is_writable(&self, location: Location) -> bool {
        !matches!(location, Location::Slot(slot) if matches!(self.kinds[slot as usize], Slot::Incoming(_)))
    }
}

pub struct State<'a> {
    pub function: &'a Function,
    pub slots: &'a mut Slots,
    pub holders: [Option<Value>; 32],
    places: Vec<Place>,
    is_occupied: Vec<bool>,
    /// Where each value would spare a later move.
    pub wishes: Vec<Place>,
}

impl<'a> State<'a> {
    pub fn new(function: &'a Function, slots: &'a mut Slots) -> State<'a> {
        let nowhere = vec![Place::default(); function.sizes.len()];
        State {
            function,
            slots,
            holders: [None; 32],
            places: nowhere.clone(),
            is_occupied: Vec::new(),
            wishes: nowhere,
        }
    }

    pub fn place(&self, value: Value) -> Place {
        self.places[value.index()]
    }

    pub fn enter(&mut self, entry: &Places) {
        for (&value, place) in entry {
            place
                .register
                .into_iter()
                .for_each(|register| self.assign(value, register));
            place
                .slot
                .into_iter()
                .for_each(|slot| self.occupy(value, slot));
        }
    }

    /// The places of the values that are still live. Afterwards everything is free.
    pub fn leave(&mut self, live: impl Iterator<Item = Value>) -> Places {
        let placed = live.map(|value| (value, self.place(value)));
        let exit: Places = placed.filter(|(_, place)| place.best().is_some()).collect();
        exit.keys().for_each(|&value| self.release(value));
        exit
    }

    pub fn assign(&mut self, value: Value, register: Register) {
        self.unassign(value);
        self.holders[usize::from(register)] = Some(value);
        self.places[value.index()].register = Some(register);
    }

    pub fn unassign(&mut self, value: Value) {
        if let Some(register) = self.places[value.index()].register.take() {
            self.holders[usize::from(register)] = None;
        }
    }

    pub fn release(&mut self, value: Value) {
        self.unassign(value);
        if let Some(slot) = self.places[value.index()].slot.take() {
            self.is_occupied[slot as usize] = false;
        }
    }

    fn occupy(&mut self, value: Value, slot: u32) {
        self.is_occupied.resize(self.slots.kinds.len(), false);
        self.is_occupied[slot as usize] = true;
        self.places[value.index()].slot = Some(slot);
    }

    /// Gives the value a slot.
    pub fn reserve(&mut self, value: Value, outlives_block: bool) -> u32 {
        let size = self.function.sizes[value.index()];
        let is_free = |&slot: &u32| {
            self.slots.kinds[slot as usize] == Slot::Spill(size)
                && self.is_occupied.get(slot as usize) != Some(&true)
        };
        let free = match outlives_block {
            true => [
                self.wishes[value.index()].slot,
                self.slots.own[value.index()],
            ]
            .into_iter()
            .flatten()
            .find(is_free),
            false => self.slots.shared.iter().copied().find(is_free),
        };
        let slot = free.unwrap_or_else(|| {
            let slot = self.slots.fresh(size);
            match outlives_block {
                true => self.slots.own[value.index()] = Some(slot),
                false => self.slots.shared.push(slot),
            }
            slot
        });
        self.occupy(value, slot);
        slot
    }

    /// The set of registers that hold a value.
    pub fn taken(&self) -> u32 {
        let holders = self.holders.iter().enumerate();
        holders.fold(0, |set, (register, holder)| {
            set | u32::from(holder.is_some()) << register
        })
    }

    /// The best of the `free` registers for a value. Others have their eye on those in `sought`.
    pub fn choose(&self, value: Value, free: u32, sought: u32) -> Option<Register> {
        let wish = self.wishes[value.index()].register;
        // Preserved registers cost a push and a pop.
        let price = |&register: &Register| {
            (
                Some(register) != wish,
                sought >> register & 1,
                PRESERVED >> register & 1,
            )
        };
        members(free).min_by_key(price)
    }
}
