//! `seedS.json`: what a later run needs in order to go on.

use std::fs;
use std::path::{Path, PathBuf};

use ir::Program;
use library::{Error, stored};
use serde::{Deserialize, Serialize};

pub const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct State {
    pub format: u32,
    pub symbol: String,
    pub ratio: f64,
    /// What was searched, so that no search of something else goes on from here.
    pub program: Program,
    pub search: search::State,
}

impl State {
    pub fn read(path: &Path, program: &Program) -> Result<State, Error> {
        let state: State = stored::read(path, FORMAT).map_err(|error| {
            Error::Usage(format!("{error}\n  note: a state is the .json file of a run of `limbsmith cryptopt`; CryptOpt's own are not read"))
        })?;
        if state.program != *program {
            return Err(Error::Usage(format!(
                "{} is the search of another function, {:.200}\n  help: repeat the first run's bridge, curve and method",
                path.display(),
                state.symbol.escape_debug().to_string()
            )));
        }
        Ok(state)
    }

    /// The state of this program with the best ratio in a folder.
    pub fn best_in(folder: &Path, program: &Program) -> Option<(PathBuf, State)> {
        let paths = fs::read_dir(folder)
            .ok()?
            .flatten()
            .map(|entry| entry.path());
        let paths = paths.filter(|path| path.extension().is_some_and(|end| end == "json"));
        let states =
            paths.filter_map(|path| Some((path.clone(), State::read(&path, program).ok()?)));
        states.max_by(|a, b| a.1.ratio.total_cmp(&b.1.ratio).then_with(|| a.0.cmp(&b.0)))
    }
}
