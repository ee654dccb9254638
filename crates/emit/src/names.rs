//! The names that each language cannot take for a library or for a formula.

use ir::Operation;
use ir::driver::DriverOperation;
use itertools::Itertools;

use crate::text::{camel_case, parameter_name, upper_camel_case};

/// A language's keywords, and the names that its package already uses.
#[derive(Clone, Copy, Debug)]
pub struct Names {
    language: &'static str,
    keywords: &'static str,
    packages: &'static str,
    functions: &'static str,
    spell: fn(&str) -> String,
}

/// A name that a language cannot take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Clash {
    /// The language, and the library's name.
    #[error("{0} cannot have a package named {1:?}\n  help: pass another --name")]
    Library(&'static str, String),
    /// The language, and the formula's name.
    #[error(
        "in {0}, the name of the formula {1:?} is reserved or already taken\n  help: rename the formula"
    )]
    Formula(&'static str, String),
}

/// C's, where every name has the library's prefix.
pub const C: Names = Names {
    language: "C",
    keywords: "",
    packages: "",
    functions: "fe uint128 int128 processor ask_processor has_adx hide32 hide64 adc32 adc64 sbb32 sbb64 \
        wide_mul32 wide_mul64 wide_imul32 wide_imul64 wide_join32 wide_join64 wide_add32 wide_add64 \
        wide_shr32 wide_shr64 LIMBS BYTES ASM API KERNEL HELPER",
    spell: str::to_owned,
};

/// Rust's.
pub const RUST: Names = Names {
    language: "Rust",
    keywords: "_ abstract as async await become box break const continue crate do dyn else enum extern \
        false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return \
        self Self static struct super trait true try type typeof unsafe unsized use virtual where while yield",
    packages: "alloc core std test proc_macro subtle ff rand_core ark_ff ark_serialize ark_std num_bigint zeroize",
    functions: "Fe BYTES LIMBS PROCESSOR choice adc32 adc64 sbb32 sbb64 hide32 hide64 has_adx ask_processor \
        rarely written",
    spell: str::to_owned,
};

/// Go's.
pub const GO: Names = Names {
    language: "Go",
    keywords: "_ break case chan const continue default defer else fallthrough for func go goto if import \
        interface map package range return select struct switch type var",
    packages: "all builtin bytes cmd cmp context crypto documentation embed encoding errors flag fmt hash \
        html image init io iter log main maps math mime net os path plugin reflect regexp runtime slices \
        sort std strconv strings sync syscall testing time tool unicode unique unsafe weak work",
    functions: "Element Limbs Bytes TestKnownAnswers",
    spell: upper_camel_case,
};

/// Java's.
pub const JAVA: Names = Names {
    language: "Java",
    keywords: "_ abstract assert boolean break byte case catch char class const continue default do double \
        else enum extends false final finally float for goto if implements import instanceof int interface \
        long native new null package private protected public return short static strictfp super switch \
        synchronized this throw throws transient true try void volatile while yield",
    packages: "java",
    functions: "fromLimbs toLimbs isCanonical isCanonicalBe requireLength equals hashCode toString clone \
        finalize getClass notify notifyAll wait",
    spell: camel_case,
};

/// Zig's. Its package's name is only ever a string, and no variable may shadow a function.
pub const ZIG: Names = Names {
    language: "Zig",
    keywords: "",
    packages: "std builtin root",
    functions: "addrspace align allowzero and anyerror anyframe anyopaque anytype asm async await bool break \
        callconv catch comptime const continue defer else enum errdefer error export extern false fn for if \
        inline isize linksection noalias noinline noreturn nosuspend null opaque or orelse packed pub resume \
        return struct suspend switch test threadlocal true try type undefined union unreachable usize \
        usingnamespace var void volatile while raw bytes ok out a b c r x",
    spell: camel_case,
};

impl Names {
    /// A function's name as the language spells it. A keyword gains an underscore.
    pub fn function(&self, name: &str) -> String {
        let name = (self.spell)(name);
        let is_keyword = self.keywords.split(' ').contains(&&name[..]) && !name.is_empty();
        if is_keyword { name + "_" } else { name }
    }

    /// Refuses the names, all ASCII identifiers, if the package would not build with them.
    pub fn check(&self, library: &str, formulas: &[&str]) -> Result<(), Clash> {
        let lists = |list: &str, name: &str| {
            list.split(' ')
                .chain(self.keywords.split(' '))
                .contains(&name)
        };
        if lists(self.packages, library) {
            return Err(Clash::Library(self.language, library.to_owned()));
        }
        let standard = Operation::ALL.map(Operation::name).into_iter();
        let standard = standard.chain(DriverOperation::ALL.map(DriverOperation::name));
        let mut taken = standard.map(self.spell).collect_vec();
        for &formula in formulas {
            let name = self.function(formula);
            let is_identifier = name.starts_with(|c: char| !c.is_ascii_digit());
            if !is_identifier || lists(self.functions, &name) || taken.contains(&name) {
                return Err(Clash::Formula(self.language, formula.to_owned()));
            }
            taken.push(name);
        }
        Ok(())
    }
}

/// Whether a library may have a function or a kernel of this name, in any language's spelling. The
/// kernels of a formula have `infix` and a number after its name.
pub fn is_library_name(name: &str, infix: &str) -> bool {
    let standard = Operation::ALL.map(Operation::name).into_iter();
    let standard = standard.chain(DriverOperation::ALL.map(DriverOperation::name));
    let spelled = upper_camel_case(name);
    let stem = spelled.trim_end_matches(|c: char| c.is_ascii_digit());
    standard
        .chain(KERNELS.split(' '))
        .any(|own| upper_camel_case(own) == spelled)
        || stem != spelled && stem.ends_with(&upper_camel_case(infix))
        || name.ends_with("_adx")
        || name.ends_with("_baseline")
}

/// The kernels that drivers call.
const KERNELS: &str = "copy_element root_of_unity keep_flag make_symbol start_fg start_de jump_steps \
    update_fg update_de leave_de is_negative tally_steps read_tally signed_unit";

/// Renames the parameters that would shadow one of the `formulas`, which Zig forbids, or a local of
/// a function that `has_locals`.
pub fn free_parameters(signature: &mut ir::Signature, has_locals: bool, formulas: &[&str]) {
    for index in 0..signature.parameters.len() {
        let mut name = signature.parameters[index].name.clone();
        let printed = parameter_name(&name);
        if has_locals && printed.starts_with('t')
            || formulas.iter().any(|f| camel_case(f) == printed)
        {
            while signature.parameters.iter().any(|other| other.name == name) {
                name.push('_');
            }
            signature.parameters[index].name = name;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clashes_are_refused() {
        assert_eq!(GO.check("p256", &["fp2_mul", "double"]), Ok(()));
        assert_eq!(
            GO.check("type", &[]),
            Err(Clash::Library("Go", "type".into()))
        );
        assert_eq!(
            GO.check("f", &["a_b", "aB"]),
            Err(Clash::Formula("Go", "aB".into()))
        );
        assert!(GO.check("f", &["_1"]).is_err());
        assert_eq!(JAVA.function("double"), "double_");
        assert!(JAVA.check("f", &["hash_code"]).is_err());
        assert!(RUST.check("f", &["match", "match_"]).is_err());
        assert_eq!(C.check("int", &["double"]), Ok(()));
    }
}
