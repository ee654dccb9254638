//! The result of checking one function, for people and for programs.

use std::fmt;

use serde::Serialize;

use crate::source::Site;

/// The most findings, and the most bytes of an input, that the text shows in full.
const FINDINGS_SHOWN: usize = 12;
const DIGITS_SHOWN: usize = 128;

/// What is known of a function, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The proved checker accepted it.
    Proved,
    /// The analysis found no leak, but the checker has not confirmed that.
    Analysed,
    /// Some of the code could not be followed.
    Unknown,
    /// A secret can reach something that an attacker sees.
    Leaks,
}

/// What a secret reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    /// The condition of a branch.
    Branch,
    /// The address of a load or a store.
    Address,
    /// The target of an indirect jump or call.
    Target,
    /// The length of a copy or a fill.
    Length,
    /// An operand that an instruction's time depends on.
    VariableTime,
}

/// The result for one function.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The function.
    pub symbol: String,
    /// Its arguments, as they were understood.
    pub args: String,
    /// The verdict.
    pub verdict: Verdict,
    /// The leaks that were not declared.
    pub findings: Vec<Finding>,
    /// What could not be followed.
    pub unresolved: Vec<Gap>,
    /// The leaks that were declared.
    pub declared: Vec<Declared>,
    /// The places that were allowed to leak and do not.
    pub unused_allowances: Vec<String>,
    /// What the verdict rests on, besides the arguments.
    pub assumptions: Vec<String>,
    /// The instructions in the functions that were entered.
    pub instructions: usize,
    /// The instructions that the analysis ran, with repetitions.
    pub steps: usize,
}

/// A secret that reaches something an attacker sees.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// What it reaches.
    pub kind: Channel,
    /// The instruction.
    pub site: Site,
    /// The function of the C library that the instruction calls, if the leak is in there.
    pub within: Option<String>,
    /// The calls that lead there, innermost first.
    pub call_stack: Vec<Site>,
    /// The secret.
    pub secret: String,
    /// The instructions that the secret went through, in order.
    pub path: Vec<Site>,
    /// How many were left out in the middle of the path.
    pub path_omitted: usize,
    /// Whether there is a witness. If not, the finding is conservative.
    pub demonstrated: bool,
    /// Two runs of the real code that differ here.
    pub witness: Option<Witness>,
}

/// Two inputs that differ only in secrets.
#[derive(Clone, Debug, Serialize)]
pub struct Witness {
    /// Each number and each part of a block, in order. Outputs start as zeros.
    pub inputs: Vec<Input>,
}

/// A number, as `0x` and its digits, or bytes in hexadecimal.
#[derive(Clone, Debug, Serialize)]
pub struct Input {
    /// The argument that it is or belongs to, counted from 1.
    pub argument: usize,
    /// Whether it is secret.
    pub secret: bool,
    /// Its value in the first run.
    pub first: String,
    /// Its value in the second.
    pub second: String,
}

/// Code that could not be followed.
#[derive(Clone, Debug, Serialize)]
pub struct Gap {
    /// Why.
    pub reason: String,
    /// What to try.
    pub help: String,
    /// The instruction.
    pub site: Site,
    /// The calls that lead there, innermost first.
    pub call_stack: Vec<Site>,
}

/// A leak that is deliberate.
#[derive(Clone, Debug, Serialize)]
pub struct Declared {
    /// What declares it.
    pub by: String,
    /// What the secret reaches, or nothing where a value is made public.
    pub kind: Option<Channel>,
    /// The instruction.
    pub site: Site,
}

impl fmt::Display for Channel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Channel::Branch => "a branch",
            Channel::Address => "a memory address",
            Channel::Target => "the target of an indirect jump or call",
            Channel::Length => "the length of a copy or fill, a variable-time operation",
            Channel::VariableTime => "a variable-time instruction",
        })
    }
}

impl Finding {
    /// One sentence that says what leaks.
    pub fn summary(&self) -> String {
        let within = self
            .within
            .as_ref()
            .map_or(String::new(), |name| format!(" in {name}"));
        format!(
            "a secret reaches {}{within} ({})",
            self.kind,
            if self.demonstrated {
                "demonstrated"
            } else {
                "conservative"
            }
        )
    }
}

fn write_place(f: &mut fmt::Formatter, site: &Site, calls: &[Site]) -> fmt::Result {
    writeln!(f, "    {site}")?;
    calls
        .iter()
        .try_for_each(|call| writeln!(f, "      called from {call}"))
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "  leak: {}", self.summary())?;
        write_place(f, &self.site, &self.call_stack)?;
        writeln!(f, "    path from {}:", self.secret)?;
        for (index, site) in self.path.iter().enumerate() {
            if self.path_omitted > 0 && index == self.path.len() / 2 {
                writeln!(f, "      ... {} more", self.path_omitted)?;
            }
            writeln!(f, "      {site}")?;
        }
        let Some(witness) = &self.witness else {
            return writeln!(f, "    no two inputs were found that show it");
        };
        writeln!(f, "    two runs differ here, with these inputs:")?;
        let cut = |text: &str| {
            format!(
                "{text:.DIGITS_SHOWN$}{}",
                if text.len() > DIGITS_SHOWN {
                    "... (--json has all)"
                } else {
                    ""
                }
            )
        };
        for Input {
            argument,
            secret,
            first,
            second,
        } in &witness.inputs
        {
            write!(
                f,
                "      argument {argument}, {}: {}",
                if *secret { "secret" } else { "public" },
                cut(first)
            )?;
            if first == second {
                writeln!(f)
            } else {
                writeln!(f, "\n{:>26}{}", "against ", cut(second))
            }?;
        }
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Report {
            symbol,
            args,
            findings,
            ..
        } = self;
        let apart = if self.declared.is_empty() {
            ""
        } else {
            ", apart from the declared leaks"
        };
        let demonstrated = findings
            .iter()
            .filter(|finding| finding.demonstrated)
            .count();
        match self.verdict {
            Verdict::Proved => writeln!(f, "{symbol}({args}): proved constant-time{apart}"),
            Verdict::Analysed => writeln!(
                f,
                "{symbol}({args}): analysed, and no secret reaches a branch, an address or a variable-time instruction{apart}"
            ),
            Verdict::Unknown => writeln!(
                f,
                "{symbol}({args}): unknown, since some of the code could not be followed"
            ),
            Verdict::Leaks => writeln!(
                f,
                "{symbol}({args}): leaks at {} {}, {demonstrated} demonstrated",
                findings.len(),
                if findings.len() == 1 {
                    "place"
                } else {
                    "places"
                }
            ),
        }?;
        for (index, finding) in findings.iter().enumerate() {
            if index < FINDINGS_SHOWN {
                write!(f, "{finding}")
            } else {
                writeln!(f, "  leak: {}: {}", finding.summary(), finding.site)
            }?;
        }
        for gap in &self.unresolved {
            writeln!(f, "  unresolved: {}", gap.reason)?;
            write_place(f, &gap.site, &gap.call_stack)?;
            writeln!(f, "    help: {}", gap.help)?;
        }
        for Declared { by, kind, site } in &self.declared {
            let what = kind.map_or("a value is made public".to_owned(), |kind| {
                format!("a secret reaches {kind}")
            });
            writeln!(f, "  declared by {by}: {what}\n    {site}")?;
        }
        self.unused_allowances.iter().try_for_each(|place| {
            writeln!(f, "  note: {place} may leak, but nothing was found there")
        })?;
        self.assumptions
            .iter()
            .try_for_each(|assumption| writeln!(f, "  assumes: {assumption}"))
    }
}
