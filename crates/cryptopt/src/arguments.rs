//! The command line. Each flag is spelt as CryptOpt spells it, or with hyphens.

use std::path::PathBuf;

use clap::{ArgAction, Parser, ValueEnum};
use search::{Register, Target, VectorSpills};

/// CryptOpt's arguments.
#[derive(Parser, Clone, Debug)]
#[command(args_override_self = true, rename_all = "camelCase")]
pub struct Arguments {
    /// Where the function comes from
    #[arg(long, default_value = "fiat", ignore_case = true)]
    pub(crate) bridge: Bridge,
    /// The field, for the fiat bridge
    #[arg(short, long, default_value = "curve25519", ignore_case = true)]
    pub(crate) curve: Curve,
    /// The operation, for the fiat and bitcoin-core bridges
    #[arg(short, long, default_value = "square", ignore_case = true)]
    pub(crate) method: Method,
    /// The manual bridge's function: one, or a list whose first entry counts
    #[arg(short, long, alias = "json-file", value_name = "FILE")]
    pub(crate) json_file: Option<PathBuf>,
    /// The same function in C: it must agree, and the ratio is measured against it
    #[arg(short = 'f', long, alias = "c-file", value_name = "FILE")]
    pub(crate) c_file: Option<PathBuf>,
    /// The candidates to try, such as 10k, 0.4M or 1e3
    #[arg(short, long, default_value = "10k", value_name = "N", value_parser = library::budget::parse_count)]
    pub(crate) evals: u64,
    /// The starts that are tried before the rest of the budget goes to the best
    #[arg(short, long, default_value_t = 10, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub(crate) bets: u32,
    /// The share of the budget that goes to the bets
    #[arg(short = 'r', long, alias = "bet-ratio", default_value_t = 0.2, value_name = "SHARE", value_parser = parse_share)]
    pub(crate) bet_ratio: f64,
    /// Skip the bets
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_value_t = false, default_missing_value = "true", action = ArgAction::Set)]
    pub(crate) single: bool,
    /// The seed of the search [default: the time in milliseconds]
    #[arg(short, long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// Results go to DIR/BRIDGE/SYMBOL
    #[arg(
        long,
        alias = "result-dir",
        default_value = "results",
        value_name = "DIR"
    )]
    pub(crate) result_dir: PathBuf,
    /// Go on from the .json file of an earlier run
    #[arg(
        long,
        alias = "read-state",
        value_name = "FILE",
        conflicts_with = "start_from_best_json"
    )]
    pub(crate) read_state: Option<PathBuf>,
    /// Go on from the earlier run with the best ratio
    #[arg(long, alias = "start-from-best-json")]
    pub(crate) start_from_best_json: bool,
    /// What becomes of rbp
    #[arg(
        long,
        alias = "frame-pointer",
        default_value = "omit",
        ignore_case = true
    )]
    frame_pointer: FramePointer,
    /// Which pointers may be equal. The code is right in place under all three
    #[arg(long, alias = "memory-constraints", default_value = "none", value_parser = ["none", "out1-arg1", "all"])]
    memory_constraints: String,
    /// Keep spills above the stack pointer
    #[arg(long = "no-redzone", overrides_with = "redzone")]
    no_redzone: bool,
    #[arg(long, hide = true, value_name = "BOOL", num_args = 0..=1, default_value_t = true, default_missing_value = "true", action = ArgAction::Set)]
    redzone: bool,
    /// Let the search spill to vector registers
    #[arg(short, long, value_name = "BOOL", num_args = 0..=1, default_value_t = false, default_missing_value = "true", action = ArgAction::Set)]
    xmm: bool,
    /// Spill to the stack only when the vector registers are full
    #[arg(short = 'X', long, alias = "prefer-xmm", value_name = "BOOL", num_args = 0..=1, default_value_t = false, default_missing_value = "true", action = ArgAction::Set)]
    prefer_xmm: bool,
    /// Accepted. The result is always proved
    #[arg(long = "no-proof", alias = "proof")]
    no_proof: bool,
    /// The ratio is measured for 10,000 times this many cycles
    #[arg(long, default_value = "10000", value_name = "N", value_parser = library::budget::parse_count)]
    pub(crate) cyclegoal: u64,
    /// A note for the head of the result
    #[arg(long, alias = "log-comment", value_name = "TEXT")]
    pub(crate) log_comment: Option<String>,
    /// Also report how each algorithm fared
    #[arg(short, long)]
    pub verbose: bool,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bridge {
    /// Fiat Cryptography's function for --curve and --method
    Fiat,
    /// The function of --jsonFile
    Manual,
    /// libsecp256k1's field multiplication or square
    BitcoinCore,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
#[value(rename_all = "snake_case")]
pub enum Curve {
    Curve25519,
    Curve25519Solinas,
    P224,
    P256,
    P384,
    P434,
    P448Solinas,
    P521,
    Poly1305,
    Secp256k1Montgomery,
    Secp256k1Dettman,
    #[value(name = "bls12_381_p")]
    Bls12381P,
    #[value(name = "bls12_381_q")]
    Bls12381Q,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    #[value(alias = "sqr")]
    Square,
    Mul,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
enum FramePointer {
    /// It is a register like any other
    Omit,
    /// It points to the frame
    Save,
    /// It is left alone
    Constant,
}

/// A choice's name on the command line.
pub fn name_of(choice: impl ValueEnum) -> String {
    let value = choice.to_possible_value();
    value.expect("no choice is hidden").get_name().to_owned()
}

fn parse_share(text: &str) -> Result<f64, &'static str> {
    let share = text.trim().parse().ok();
    let share = share.filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("expected a number from 0 to 1")
}

impl Arguments {
    pub(crate) fn target(&self) -> Target {
        let is_constant = self.frame_pointer == FramePointer::Constant;
        Target {
            frame_pointer: self.frame_pointer == FramePointer::Save,
            reserved: is_constant.then_some(Register::Rbp).into_iter().collect(),
            red_zone: self.redzone && !self.no_redzone,
            vector_spills: match (self.prefer_xmm, self.xmm) {
                (true, _) => VectorSpills::Preferred,
                (_, true) => VectorSpills::Allowed,
                _ => VectorSpills::Never,
            },
            endbr64: false,
            ..Target::default()
        }
    }
}
