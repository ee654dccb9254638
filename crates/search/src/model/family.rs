//! What instructions cost on each family of processors.
//!
//! Latencies, micro-operation counts and ports are those of LLVM 14's scheduling models `znver3`
//! and `icelake-server`, as `llvm-mca -instruction-tables` prints them. Where a figure departs from
//! that source, its comment says so. *Timed* figures come from loops of a few instructions on a
//! Zen 3, and *fitted* ones from 366 field multiplications and squarings timed there.

/// Instructions that cost alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Done by renaming, or nothing but a load or a store.
    Move,
    Simple,
    WithCarry,
    /// `adcx` and `adox`.
    WithOneFlag,
    Conditional,
    Shift,
    DoubleShift,
    ScaledSum,
    LowProduct,
    WideProduct,
    Vector,
    Branch,
}

/// How a micro-operation gets one of a set of the four arithmetic ports.
#[derive(Clone, Copy, Debug)]
pub enum Port {
    /// Whichever is free first.
    Any(u8),
    /// Each in turn, whether or not it is busy.
    InTurn(u8),
}

#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// The issue slots taken.
    pub slots: u32,
    /// Cycles until the result. The high half of a wide product takes one more.
    pub latency: u32,
    pub ports: &'static [Port],
}

/// A family of processors.
#[derive(Clone, Copy, Debug)]
pub struct Family {
    /// The name of the core that the table describes.
    pub name: &'static str,
    pub(super) issue_width: u32,
    pub(super) loads_per_cycle: u8,
    pub(super) stores_per_cycle: u8,
    pub(super) load_latency: u32,
    /// The time from a store to a `mov` from the same word, and to any other use of that word.
    pub(super) forwarding_latency: [u32; 2],
    /// The port that the high half of a wide product takes as it leaves the multiplier.
    pub(super) high_half_port: u8,
    /// How many instructions can wait for their operands.
    pub(super) scheduler_size: u32,
    /// How many instructions can be under way.
    pub(super) window: usize,
    pub(super) cost: fn(Class) -> Cost,
}

const fn cost(slots: u32, latency: u32, ports: &'static [Port]) -> Cost {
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
        // Timed. The source has 2.
        stores_per_cycle: 1,
        load_latency: 5,
        // Timed, and fitted.
        forwarding_latency: [0, 8],
        // Timed: `mulx` and `cmov` delay each other, and `imul` and `cmov` do not.
        high_half_port: 0b0001,
        // Fitted. The source has 96 entries, which loads and stores share.
        scheduler_size: 48,
        window: 256,
        // Fitted: which ports are dealt in turn, and those of `adcx`. So between wide products
        // `adcx` and `adox` cost less than `add` and `adc`.
        cost: |class| match class {
            Class::Move | Class::Vector => cost(1, u32::from(class == Class::Vector), &[]),
            Class::Simple | Class::WithCarry => cost(1, 1, &[Port::InTurn(0b1111)]),
            Class::WithOneFlag => cost(1, 1, &[Port::Any(0b1110)]),
            Class::Conditional | Class::Branch => cost(1, 1, &[Port::InTurn(0b1001)]),
            Class::Shift => cost(1, 1, &[Port::InTurn(0b0110)]),
            Class::DoubleShift => cost(4, 2, &[Port::Any(0b0110); 3]),
            Class::ScaledSum => cost(2, 2, &[Port::InTurn(0b1111)]),
            Class::LowProduct => cost(1, 3, &[Port::Any(0b0010)]),
            Class::WideProduct => cost(2, 3, &[Port::Any(0b0010)]),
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
        forwarding_latency: [5, 5],
        high_half_port: 0b0100,
        scheduler_size: 60,
        window: 224,
        cost: |class| match class {
            Class::Move => cost(1, 0, &[]),
            Class::Simple => cost(1, 1, &[Port::Any(0b1111)]),
            Class::WithCarry
            | Class::WithOneFlag
            | Class::Conditional
            | Class::Shift
            | Class::Branch => cost(1, 1, &[Port::Any(0b1001)]),
            Class::DoubleShift | Class::LowProduct => cost(1, 3, &[Port::Any(0b0010)]),
            Class::ScaledSum => cost(1, 1, &[Port::Any(0b0110)]),
            Class::WideProduct => cost(2, 3, &[Port::Any(0b0010)]),
            Class::Vector => cost(1, 2, &[Port::Any(0b0101)]),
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
