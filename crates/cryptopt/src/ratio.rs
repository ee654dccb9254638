//! The ratio in a result's name: the cycles of the compiled C over those of the result.

// The compiled C is run, to time it.
#![allow(unsafe_code)]

use std::process::Command;
use std::time::Duration;
use std::{env, fs, io};

use import::Source;
use library::Error;
use search::{Contender, Objective};
use verify::against::judge_against;
use verify::foreign::Verdict;
use x86::{Abi, Binary, Routine};

const FLAGS: [&str; 4] = ["-O3", "-march=native", "-shared", "-fPIC"];
/// The name under which the compiled function's address is exported, even if the function is static.
const ADDRESS: &str = "limbsmith_baseline";

/// Compiled C.
pub struct Baseline {
    /// The compiler and its flags.
    pub description: String,
    library: libloading::Library,
}

impl Baseline {
    /// Compiles with `$CC`, else `cc`, and refuses C that is seen to compute something else than `same_as`.
    /// There is no baseline if there is no compiler.
    pub fn compile(
        (text, symbol): &(String, String),
        same_as: Option<&Source>,
    ) -> Result<Option<Baseline>, Error> {
        let refuse = |cause: &dyn std::fmt::Display| {
            Error::Usage(format!("cannot use the C of {symbol}: {cause}"))
        };
        let folder = tempfile::tempdir().map_err(|error| refuse(&error))?;
        let [file, shared] = ["baseline.c", "baseline.so"].map(|name| folder.path().join(name));
        let text = format!("{text}\nvoid (*const {ADDRESS})(void) = (void (*)(void)){symbol};\n");
        fs::write(&file, text).map_err(|error| refuse(&error))?;
        let compiler = env::var("CC").unwrap_or_default();
        let mut words = compiler.split_whitespace();
        let program = words.next().unwrap_or("cc");
        let mut command = Command::new(program);
        command.args(words).args(FLAGS).args([
            "-fno-semantic-interposition",
            "-Wl,-Bsymbolic",
            "-o",
        ]);
        let output = match command.arg(&shared).arg(&file).output() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            output => output.map_err(|error| refuse(&error))?,
        };
        if !output.status.success() {
            return Err(refuse(&String::from_utf8_lossy(&output.stderr).trim_end()));
        }
        if let Some(source) = same_as {
            let bytes = fs::read(&shared).map_err(|error| refuse(&error))?;
            let function = Binary::parse(&bytes).and_then(|binary| binary.function(symbol));
            let mut contract = source.contract();
            contract.signature.may_alias.clear();
            let function = function.map_err(|error| refuse(&error))?;
            if let Verdict::Wrong(found) =
                judge_against(&function, Abi::Sysv, &contract, &source.program)
            {
                return Err(refuse(&format!(
                    "it is not the function of the JSON\n{found}"
                )));
            }
        }
        // SAFETY: the C is our own, or the user's, who asked for it to be run.
        let library =
            unsafe { libloading::Library::new(shared) }.map_err(|error| refuse(&error))?;
        let description = format!("{program} {}", FLAGS[..2].join(" "));
        Ok(Some(Baseline {
            description,
            library,
        }))
    }

    pub fn contender(&self, source: &Source) -> Result<Contender, Error> {
        // SAFETY: `compile` defined the symbol as a pointer to a function with the source's signature.
        unsafe {
            let address = self.library.get::<*const *const u8>(ADDRESS.as_bytes());
            let address = address.map_err(|error| Error::Usage(error.to_string()))?;
            Ok(Contender::at(**address, &source.signature, Abi::Sysv))
        }
    }
}

/// The cycles of the baseline and of the result, timed side by side for 10,000 times `goal` cycles at 3 GHz.
pub fn cycles(
    baseline: Contender,
    result: &Routine,
    source: &Source,
    goal: u64,
    seed: u64,
) -> Result<[f64; 2], Error> {
    let duration = Duration::from_secs_f64((goal as f64 * 1e4 / 3e9).clamp(0.005, 60.0));
    let contenders = [
        baseline,
        Contender::new(result, &source.signature, Abi::Sysv),
    ];
    let timings = search::measure(&contenders, duration, seed)?;
    Ok([0, 1].map(|index| timings[index].cycles(Objective::Mixed)))
}
