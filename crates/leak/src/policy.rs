//! What to check, and which leaks are deliberate.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, de};

use crate::arguments::Arguments;

/// The version of the policy files that this release reads.
const VERSION: u32 = 1;
/// Real policies are a few kilobytes.
pub const MAX_POLICY_BYTES: u64 = 1 << 20;

/// The functions of a file that must run in constant time.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Policy {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    allow: Vec<Place>,
    #[serde(default)]
    declassify: Vec<Release>,
    #[serde(default)]
    secret: Vec<String>,
    #[serde(default, alias = "functions")]
    function: Vec<Request>,
}

/// One function to check.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// Its name.
    pub symbol: String,
    /// What its arguments hold.
    #[serde(rename = "args")]
    pub arguments: Arguments,
    /// The places where it leaks on purpose.
    #[serde(default)]
    pub allow: Vec<Place>,
    /// The values that it makes public on purpose.
    #[serde(default)]
    pub declassify: Vec<Release>,
    /// The global variables that hold secrets.
    #[serde(default)]
    pub secret: Vec<String>,
}

/// Some of a file's instructions.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// Those of a function, inlined or not.
    Symbol(String),
    /// Those of a source line. The file's name may lack its leading folders.
    Line(String, u32),
    /// The one at this distance from a symbol.
    Offset(String, u64),
    /// The one at this address of a linked file.
    Address(u64),
}

/// A value that is public from a call of some function on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release {
    /// The function.
    pub symbol: String,
    /// The value.
    pub value: Released,
}

/// What a [`Release`] makes public.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Released {
    /// Its result, when it returns.
    Result,
    /// An argument, counted from 0, when it is called.
    Argument(usize),
    /// So many bytes that an argument points to, when it is called.
    Block(usize, u64),
}

/// Why a text is no policy, place or release.
#[derive(Debug, thiserror::Error)]
pub enum PolicyError {
    /// It is not TOML, or not of the right shape.
    #[error(
        "{0}  help: a policy has `version = 1`, then a [[function]] table with `symbol` and `args` for each function"
    )]
    Malformed(#[from] toml::de::Error),
    /// It was written for another release.
    #[error("it has version {0}, and this limbsmith reads version {VERSION}")]
    Version(u32),
    /// It asks for nothing.
    #[error("it names no function\n  help: add a [[function]] table with `symbol` and `args`")]
    Empty,
    /// A place is misspelt.
    #[error("{0:?} is no place: write SYMBOL, FILE:LINE, SYMBOL+0xOFFSET or 0xADDRESS")]
    Place(String),
    /// A release is misspelt.
    #[error(
        "{0:?} names no value: write SYMBOL:return, SYMBOL:argN or SYMBOL:argN[BYTES], with N from 1 to 6"
    )]
    Release(String),
}

impl Policy {
    /// Reads a policy, and gives each function the settings that hold for all.
    pub fn requests(text: &str) -> Result<Vec<Request>, PolicyError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<u32>,
        }
        if let Some(version) = toml::from_str::<Versioned>(text)?
            .version
            .filter(|&version| version != VERSION)
        {
            return Err(PolicyError::Version(version));
        }
        let mut policy: Policy = toml::from_str(text)?;
        for request in &mut policy.function {
            request.symbol = request.symbol.trim().to_owned();
            request.allow.extend_from_slice(&policy.allow);
            request.declassify.extend_from_slice(&policy.declassify);
            request.secret.extend_from_slice(&policy.secret);
        }
        if policy.function.is_empty() {
            Err(PolicyError::Empty)
        } else {
            Ok(policy.function)
        }
    }
}

fn number(text: &str) -> Option<u64> {
    match text.trim().to_ascii_lowercase().strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.trim().parse().ok(),
    }
}

impl FromStr for Place {
    type Err = PolicyError;

    fn from_str(text: &str) -> Result<Place, PolicyError> {
        let text = text.trim();
        let named = |name: &str| Some(name.trim().to_owned()).filter(|name| !name.is_empty());
        let place = if let Some((file, line)) = text.rsplit_once(':') {
            named(file)
                .zip(line.trim().parse().ok())
                .map(|(file, line)| Place::Line(file, line))
        } else if let Some((symbol, offset)) = text.rsplit_once('+') {
            named(symbol)
                .zip(number(offset))
                .map(|(symbol, offset)| Place::Offset(symbol, offset))
        } else if text.starts_with(|first: char| first.is_ascii_digit()) {
            number(text).map(Place::Address)
        } else {
            named(text).map(Place::Symbol)
        };
        place.ok_or_else(|| PolicyError::Place(text.to_owned()))
    }
}

impl FromStr for Release {
    type Err = PolicyError;

    fn from_str(text: &str) -> Result<Release, PolicyError> {
        let read = || {
            let (symbol, value) = text.rsplit_once(':')?;
            let argument = |text: &str| {
                let index = number(text.strip_prefix("arg")?)?.checked_sub(1)?;
                (index < 6).then_some(index as usize)
            };
            let value = value.trim().to_ascii_lowercase();
            let value = match value.split_once('[') {
                None if value == "return" => Released::Result,
                None => Released::Argument(argument(&value)?),
                Some((name, size)) => Released::Block(
                    argument(name)?,
                    number(size.strip_suffix(']')?).filter(|size| size >> 32 == 0)?,
                ),
            };
            Some(Release {
                symbol: symbol.trim().to_owned(),
                value,
            })
        };
        read().ok_or_else(|| PolicyError::Release(text.to_owned()))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Place::Symbol(symbol) => f.write_str(symbol),
            Place::Line(file, line) => write!(f, "{file}:{line}"),
            Place::Offset(symbol, offset) => write!(f, "{symbol}+{offset:#x}"),
            Place::Address(address) => write!(f, "{address:#x}"),
        }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.value {
            Released::Result => write!(f, "{}:return", self.symbol),
            Released::Argument(index) => write!(f, "{}:arg{}", self.symbol, index + 1),
            Released::Block(index, size) => write!(f, "{}:arg{}[{size}]", self.symbol, index + 1),
        }
    }
}

macro_rules! deserialize_from_text {
    ($($name:ty),*) => {$(
        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
            }
        }
    )*};
}

deserialize_from_text!(Arguments, Place, Release);
