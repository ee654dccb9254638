//! From arguments to the things to build: a layout, its contracts and the targets.

use field::prime::Prime;
use field::{Kind, Layout, Style};
use search::Target;

use crate::{Cpu, Error, Language, Machine, Options, Repr};

/// The layout that the fixed rule picks. `--repr fastest` starts from it too.
pub(crate) fn layout(prime: &Prime, options: &Options) -> Result<Layout, Error> {
    // GCC and Java are slow with long chains of carries. Assembly and the other compilers are not.
    let avoids_carries = targets(options).is_empty()
        && (options.emits(Language::C) || options.emits(Language::Java));
    if options.repr == Repr::Auto && options.limbs.is_none() && avoids_carries {
        return Ok(field::choose_portable(prime.value(), options.word)?);
    }
    let kind = match options.repr {
        Repr::Auto | Repr::Fastest => Kind::Auto,
        Repr::Montgomery => Kind::Montgomery,
        Repr::Solinas => Kind::Solinas,
        Repr::Saturated => Kind::Saturated,
        Repr::Dettman => Kind::Dettman,
    };
    Ok(field::choose(
        prime.value(),
        options.word,
        kind,
        options.limbs,
    )?)
}

/// The targets that every function is compiled for.
pub(crate) fn targets(options: &Options) -> Vec<Target> {
    if options.emits(Language::X86) {
        // The `.S` file takes the first of each instruction set.
        [
            options.machine.targets(),
            crate::languages::go_targets(options),
        ]
        .concat()
    } else {
        Vec::new()
    }
}

/// The templates that suit a target.
pub(crate) fn style(target: &Target) -> Style {
    match target.cpu {
        search::Cpu::Adx => Style::Adx,
        search::Cpu::Baseline => Style::Baseline,
    }
}

impl Machine {
    /// One target, or two for `--cpu any`.
    pub fn targets(&self) -> Vec<Target> {
        let cpus: &[_] = match self.cpu {
            Cpu::Adx => &[search::Cpu::Adx],
            Cpu::Baseline => &[search::Cpu::Baseline],
            Cpu::Any => &[search::Cpu::Adx, search::Cpu::Baseline],
        };
        let target = |&cpu| Target {
            abi: self.abi,
            cpu,
            frame_pointer: self.frame_pointer,
            wipe: self.wipe,
            ..Target::default()
        };
        cpus.iter().map(target).collect()
    }
}
