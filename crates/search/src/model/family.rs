//! What instructions cost on each family of processors.
//!
//! Latencies, micro-operation counts and ports are those of LLVM 14's scheduling models `znver3`
//! and `icelake-server`, as `llvm-mca -instruction-tables` prints them. Where a row departs from
//! that source, its comment says so.

/// Instructions that cost alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Done by renaming, or nothing but a load or a store.
    Move,
    Simple,
    WithCarry,
    Conditional,
    Shift,
    DoubleShift,
    ScaledSum,
    LowProduct,
    WideProduct,
    Vector,
    Branch,
}

#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// The issue slots taken.
    pub slots: u32,
    /// Cycles until the result. The high half of a wide product takes one more.
    pub latency: u32,
    /// For each micro-operation, the set of arithmetic ports that can run it.
    pub ports: &'static [u8],
}

/// A family of processors.
#[derive(Clone, Copy, Debug)]
pub struct Family {
    /// The name of the core that the table describes.
    pub name: &'static str,
    pub(super) issue_width: u32,
    pub(super) loads_per_cycle: u8,
    pub(super) stores_per_cycle: u8,
    /// Also the time from a store to a load of the same word.
    pub(super) load_latency: u32,
    /// How many instructions can wait for their operands.
    pub(super) scheduler_size: u32,
    pub(super) cost: fn(Class) -> Cost,
}

const fn cost(slots: u32, latency: u32, ports: &'static [u8]) -> Cost {
    Cost {
        slots,
        latency,
        ports,
    }
}

impl Family {
    /// AMD's Zen 3. Its ports are ALU0 to ALU3, from the lowest bit.
    pub const ZEN: Family = Family {
        name: "Zen 3",
        issue_width: 6,
        loads_per_cycle: 3,
        stores_per_cycle: 2,
        load_latency: 5,
        // The source has 96 entries, which loads and stores share. They are not counted here.
        scheduler_size: 64,
        cost: |class| match class {
            Class::Move => cost(1, 0, &[]),
            // The source holds a port for four cycles with a carry. One fits our timings.
            Class::Simple | Class::WithCarry => cost(1, 1, &[0b1111]),
            Class::Conditional | Class::Branch => cost(1, 1, &[0b1001]),
            Class::Shift => cost(1, 1, &[0b0110]),
            Class::DoubleShift => cost(4, 2, &[0b0110; 3]),
            Class::ScaledSum => cost(2, 2, &[0b1111]),
            Class::LowProduct => cost(1, 3, &[0b0010]),
            Class::WideProduct => cost(2, 3, &[0b0010]),
            Class::Vector => cost(1, 1, &[0b1_0000]),
        },
    };

    /// Intel's Ice Lake. Its ports are 0, 1, 5 and 6, from the lowest bit.
    pub const ICE_LAKE: Family = Family {
        name: "Ice Lake",
        // The source has 6, of unfused micro-operations. Fused ones are counted here.
        issue_width: 5,
        loads_per_cycle: 2,
        stores_per_cycle: 1,
        load_latency: 5,
        scheduler_size: 60,
        cost: |class| match class {
            Class::Move => cost(1, 0, &[]),
            Class::Simple => cost(1, 1, &[0b1111]),
            Class::WithCarry | Class::Conditional | Class::Shift | Class::Branch => {
                cost(1, 1, &[0b1001])
            }
            Class::DoubleShift | Class::LowProduct => cost(1, 3, &[0b0010]),
            Class::ScaledSum => cost(1, 1, &[0b0110]),
            Class::WideProduct => cost(2, 3, &[0b0010, 0b0100]),
            Class::Vector => cost(1, 2, &[0b0101]),
        },
    };

    /// Every family that has a table.
    pub const ALL: [Family; 2] = [Family::ZEN, Family::ICE_LAKE];

    /// The table that is nearest to this processor: Zen's for AMD's, and else Ice Lake's.
    pub fn of_host() -> Family {
        match crate::host_name().contains("AMD") {
            true => Family::ZEN,
            false => Family::ICE_LAKE,
        }
    }
}
