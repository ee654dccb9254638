//! The command line. A flag that is not listed here is refused.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use crate::Error;
use crate::case::Case;
use crate::numbers::{Bounds, Fraction};

/// The arguments of one of Fiat Cryptography's generators.
#[derive(Parser, Clone, Debug)]
#[command(args_override_self = true, after_help = ARGS_HELP)]
pub struct Arguments {
    /// The family of functions
    pub generator: Generator,
    /// Functions are called fiat_NAME_FUNCTION
    pub name: String,
    /// The size of a word: 64 or 32
    #[arg(value_name = "WORD-BITS")]
    pub word_bits: u32,
    /// The generator's arguments, then the functions to print [default: all]
    #[arg(value_name = "ARGS", required = true)]
    pub rest: Vec<String>,
    /// The language
    #[arg(long, default_value = "C", ignore_case = true)]
    pub lang: Language,
    /// Write to this file instead of stdout, which is -
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// NASM whose functions must meet the contracts of the generated ones; may be repeated
    #[arg(long, value_name = "F.asm")]
    pub hints_file: Vec<PathBuf>,
    /// Write the hints here once they are proved; stdout is -
    #[arg(long, value_name = "FILE", requires = "hints_file")]
    pub output_asm: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Bounds")]
    pub(crate) bounds: BoundFlags,
    #[command(flatten, next_help_heading = "Code")]
    pub(crate) code: CodeFlags,
    #[command(flatten, next_help_heading = "Names")]
    pub(crate) names: NameFlags,
    #[command(flatten, next_help_heading = "Comments")]
    pub(crate) doc: DocFlags,
}

const ARGS_HELP: &str = "\
ARGS, by generator:
  unsaturated-solinas      LIMBS|(auto)|(autoN) PRIME
  word-by-word-montgomery  PRIME
  saturated-solinas        PRIME
  solinas-reduction        PRIME
  dettman-multiplication   LIMBS LAST-LIMB-WIDTH LAST-REDUCTION PRIME
  base-conversion          SOURCE-LIMBS PRIME SOURCE-WIDTH DESTINATION-WIDTH";

/// A family of functions.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generator {
    /// Short limbs with tight and loose bounds, for 2^k - c
    #[value(alias = "unsaturated_solinas")]
    UnsaturatedSolinas,
    /// Full words in the Montgomery domain
    #[value(alias = "word_by_word_montgomery")]
    WordByWordMontgomery,
    /// A product in full words and a carry, for 2^k - c
    #[value(alias = "saturated_solinas")]
    SaturatedSolinas,
    /// Products in full words, for 2^k - c
    #[value(alias = "solinas_reduction")]
    SolinasReduction,
    /// Products in short limbs with a shorter last one, for 2^k - c
    #[value(alias = "dettman_multiplication")]
    DettmanMultiplication,
    /// From one limb width to another
    #[value(alias = "base_conversion")]
    BaseConversion,
}

/// A language to print.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
#[value(rename_all = "verbatim")]
#[allow(missing_docs)]
pub enum Language {
    C,
    Rust,
    Go,
    Java,
    Zig,
    #[value(name = "JSON")]
    Json,
}

#[derive(clap::Args, Clone, Debug)]
pub struct BoundFlags {
    /// unsaturated-solinas: scale the tight bounds
    #[arg(long, value_name = "FRACTION")]
    pub tight_bounds_mul_by: Option<Fraction>,
    /// base-conversion, dettman-multiplication: scale the input bounds (8 for libsecp256k1)
    #[arg(long, visible_alias = "magnitude", value_name = "FRACTION")]
    pub inbounds_multiplier: Option<Fraction>,
    /// base-conversion: scale the output bounds
    #[arg(long, value_name = "FRACTION")]
    pub outbounds_multiplier: Option<Fraction>,
    /// base-conversion: the bound of each input limb
    #[arg(long, value_name = "[A; B; ...]", conflicts_with = "use_bitwidth_in")]
    pub inbounds: Option<Bounds>,
    /// base-conversion: the bound of each output limb
    #[arg(long, value_name = "[A; B; ...]", conflicts_with = "use_bitwidth_out")]
    pub outbounds: Option<Bounds>,
    /// base-conversion: let the input fill its limbs, not only the prime's bits
    #[arg(long)]
    pub use_bitwidth_in: bool,
    /// base-conversion: size the output for an input that fills its limbs
    #[arg(long)]
    pub use_bitwidth_out: bool,
}

#[derive(clap::Args, Clone, Debug)]
pub struct CodeFlags {
    /// Make every function private
    #[arg(long = "static")]
    pub all_static: bool,
    /// Make the primitives private
    #[arg(long)]
    pub internal_static: bool,
    /// Mark every function inline
    #[arg(long)]
    pub inline: bool,
    /// Mark the primitives inline
    #[arg(long)]
    pub inline_internal: bool,
    /// Hide masks from the optimizer
    #[arg(long)]
    pub use_value_barrier: bool,
    /// Use double words only to multiply
    #[arg(long)]
    pub no_wide_int: bool,
    /// Do without cmovznz
    #[arg(long)]
    pub no_select: bool,
    /// Leave out addcarryx, subborrowx, mulx and cmovznz
    #[arg(long)]
    pub no_primitives: bool,
    /// Make masks by multiplying
    #[arg(long)]
    pub cmovznz_by_mul: bool,
    /// Pass only signed integers
    #[arg(long)]
    pub only_signed: bool,
    /// Pass bits as words
    #[arg(long)]
    pub widen_carry: bool,
    /// Pass bits as plain bytes
    #[arg(long)]
    pub widen_carry_to_bytes: bool,
    /// Pass bytes as words
    #[arg(long)]
    pub widen_bytes: bool,
    /// Pass the carries of addcarryx and subborrowx of these widths as words
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub relax_primitive_carry_to_bitwidth: Vec<u32>,
    /// Shift no value of one bit, which holds of all output
    #[arg(long)]
    pub shiftr_avoid_uint1: bool,
    /// Cast every operand in JSON; other languages always spell each conversion
    #[arg(long)]
    pub emit_all_casts: bool,
    /// Spell out arrays instead of naming their types
    #[arg(long)]
    pub no_field_element_typedefs: bool,
}

#[derive(clap::Args, Clone, Debug)]
pub struct NameFlags {
    /// Leave fiat_ out of names
    #[arg(long)]
    pub no_prefix_fiat: bool,
    /// The Go or Java package [default: the prefix]
    #[arg(long, value_name = "NAME")]
    pub package_name: Option<String>,
    /// The Java class [default: the prefix]
    #[arg(long, value_name = "NAME")]
    pub class_name: Option<String>,
    /// The convention for a default package name
    #[arg(long, value_name = "CASE")]
    pub package_case: Option<Case>,
    /// The convention for a default class name
    #[arg(long, value_name = "CASE", hide_possible_values = true)]
    pub class_case: Option<Case>,
    /// The convention for public functions
    #[arg(long, value_name = "CASE", hide_possible_values = true)]
    pub public_function_case: Option<Case>,
    /// The convention for private functions
    #[arg(long, value_name = "CASE", hide_possible_values = true)]
    pub private_function_case: Option<Case>,
    /// The convention for public types
    #[arg(long, value_name = "CASE", hide_possible_values = true)]
    pub public_type_case: Option<Case>,
    /// The convention for private types
    #[arg(long, value_name = "CASE", hide_possible_values = true)]
    pub private_type_case: Option<Case>,
}

#[derive(clap::Args, Clone, Debug)]
pub struct DocFlags {
    /// Start the file with this line as a comment
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub doc_prepend_header: Vec<String>,
    /// Start the file with this line as it is
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub doc_prepend_header_raw: Vec<String>,
    /// What a function's comment starts with
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "The function ",
        allow_hyphen_values = true
    )]
    pub doc_text_before_function_name: String,
    /// What a type's comment starts with
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "The type ",
        allow_hyphen_values = true
    )]
    pub doc_text_before_type_name: String,
    /// Part the header from Go's package clause
    #[arg(long)]
    pub doc_newline_before_package_declaration: bool,
    /// Put a type's bounds in a paragraph of their own
    #[arg(long)]
    pub doc_newline_in_typedef_bounds: bool,
}

impl Arguments {
    /// The generator's name on the command line.
    pub(crate) fn generator_name(&self) -> String {
        let value = self.generator.to_possible_value();
        value.expect("no generator is hidden").get_name().to_owned()
    }

    /// `fiat_NAME`, as far as it is wanted.
    pub(crate) fn prefix(&self) -> String {
        match (self.names.no_prefix_fiat, self.name.as_str()) {
            (true, name) => name.to_owned(),
            (false, "") => "fiat".to_owned(),
            (false, name) => format!("fiat_{name}"),
        }
    }

    /// Refuses what no prime could satisfy, and bounds that the generator would not read.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        let usage = |message: String| Err(Error::Usage(message));
        if ![32, 64].contains(&self.word_bits) {
            return usage(format!("a word has 64 or 32 bits, not {}", self.word_bits));
        }
        let is_identifier = |name: &str| {
            name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let prefix = Some(self.prefix()).filter(|prefix| !prefix.is_empty());
        let package = self
            .names
            .package_name
            .iter()
            .flat_map(|name| name.split('.'));
        let mut names = package.chain(
            prefix
                .iter()
                .chain(&self.names.class_name)
                .map(String::as_str),
        );
        if let Some(name) = names.find(|name| !is_identifier(name)) {
            return usage(format!(
                "{name:?} is not an identifier\n  help: use ASCII letters, digits and underscores"
            ));
        }
        let (flags, is) = (&self.bounds, |generator| self.generator == generator);
        let converts = is(Generator::BaseConversion);
        let uses = [
            (
                "tight-bounds-mul-by",
                flags.tight_bounds_mul_by.is_some(),
                is(Generator::UnsaturatedSolinas),
            ),
            (
                "inbounds-multiplier",
                flags.inbounds_multiplier.is_some(),
                converts || is(Generator::DettmanMultiplication),
            ),
            (
                "outbounds-multiplier",
                flags.outbounds_multiplier.is_some(),
                converts,
            ),
            ("inbounds", flags.inbounds.is_some(), converts),
            ("outbounds", flags.outbounds.is_some(), converts),
            ("use-bitwidth-in", flags.use_bitwidth_in, converts),
            ("use-bitwidth-out", flags.use_bitwidth_out, converts),
        ];
        match uses
            .into_iter()
            .find(|&(_, given, applies)| given && !applies)
        {
            Some((flag, ..)) => usage(format!(
                "{} has no --{flag}\n  help: drop the flag",
                self.generator_name()
            )),
            None => Ok(()),
        }
    }
}
