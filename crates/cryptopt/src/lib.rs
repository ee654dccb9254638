//! CryptOpt's command line.
//!
//! A bridge gives a word program, which is searched and proved as `optimize` does it. The result is
//! NASM, under CryptOpt's symbol and file name. Nothing is locked, so runs with different seeds can
//! share a result folder.

mod arguments;
mod bridge;
mod ratio;
mod state;
mod textbook;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use emit::assembly;
use import::Source;
use library::{Error, Event, Observer, stored};
use search::{Budget, Contender, Objective, Settings, Target};
use x86::{Abi, Routine};

pub use arguments::Arguments;
use arguments::name_of;
use bridge::Subject;
use ratio::Baseline;
use state::State;

/// A run whose result was proved and written.
#[derive(Clone, Debug)]
pub struct Report {
    /// The function's name.
    pub symbol: String,
    /// The NASM file.
    pub assembly: PathBuf,
    /// The state to go on from.
    pub state: PathBuf,
    /// The state that this run went on from.
    pub resumed: Option<PathBuf>,
    /// The seed.
    pub seed: u64,
    /// The candidates tried, those of the resumed runs included.
    pub evals: u64,
    /// The cycles of the baseline and of the result, if this processor can run the result.
    pub cycles: Option<[f64; 2]>,
    /// The first over the second, or else 0.
    pub ratio: f64,
    /// What the baseline is.
    pub baseline: String,
    /// Each algorithm that raced, with the cycles of its best schedule.
    pub algorithms: Vec<(String, f64)>,
}

/// Searches, proves and writes the function that the arguments name.
pub fn run(arguments: &Arguments, observer: &dyn Observer) -> Result<Report, Error> {
    let subject = bridge::subject(arguments)?;
    let (source, target) = (&subject.source, arguments.target());
    let folder = arguments
        .result_dir
        .join(name_of(arguments.bridge))
        .join(&source.name);
    let (resumed, earlier) = earlier_run(arguments, &folder, source, observer)?.unzip();
    let compile = |c| Baseline::compile(c, subject.contract.is_none().then_some(source));
    let baseline = subject.c.as_ref().map(compile).transpose()?.flatten();
    let start = optimize::Start::of(source, &target)?;
    std::fs::create_dir_all(&folder).map_err(|error| unwritable(&folder, &error))?;

    let now = || {
        SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_millis() as u64
    };
    let seed = arguments.seed.unwrap_or_else(now);
    let mut found = Found {
        routine: start.routine.clone(),
        state: earlier.map(|state| state.search).unwrap_or_default(),
        algorithms: Vec::new(),
    };
    let mut cycles = None;
    if search::host_runs(&target) {
        if arguments.evals > 0 || resumed.is_some() {
            found.improve(
                source,
                &target,
                &start,
                settings(arguments, seed, &found.state),
                observer,
            )?;
        }
        let unsearched = || Ok(Contender::new(&start.routine, &source.signature, Abi::Sysv));
        let baseline = baseline
            .as_ref()
            .map_or_else(unsearched, |c| c.contender(source))?;
        cycles = Some(ratio::cycles(
            baseline,
            &found.routine,
            source,
            arguments.cyclegoal,
            seed,
        )?);
    } else {
        observer.notify(Event::Warning(
            "this processor lacks BMI2 or ADX, so the code is proved but neither searched nor timed",
        ));
    }

    let ratio = cycles.map_or(0.0, |[baseline, result]| baseline / result);
    let report = Report {
        symbol: source.name.clone(),
        assembly: folder.join(format!("seed{seed:016}_ratio{:05.0}.asm", 1e4 * ratio)),
        state: folder.join(format!("seed{seed:016}.json")),
        resumed,
        seed,
        evals: found.state.evaluations,
        cycles,
        ratio,
        baseline: baseline.map_or("the unsearched code".into(), |c| c.description),
        algorithms: found.algorithms,
    };
    let state = State {
        format: state::FORMAT,
        symbol: source.name.clone(),
        ratio,
        program: source.program.clone(),
        search: found.state,
    };
    write(
        &report.assembly,
        &nasm(arguments, &subject, &report, &found.routine)?,
    )?;
    write(&report.state, &stored::to_text(&state))?;
    Ok(report)
}

fn earlier_run(
    arguments: &Arguments,
    folder: &Path,
    source: &Source,
    observer: &dyn Observer,
) -> Result<Option<(PathBuf, State)>, Error> {
    if let Some(path) = &arguments.read_state {
        return Ok(Some((path.clone(), State::read(path, &source.program)?)));
    }
    let best = arguments
        .start_from_best_json
        .then(|| State::best_in(folder, &source.program));
    if let Some(None) = best {
        observer.notify(Event::Warning(&format!(
            "{} holds no earlier run of this function, so the search starts afresh",
            folder.display()
        )));
    }
    Ok(best.flatten())
}

/// The budget comes on top of what a resumed search has spent.
fn settings(arguments: &Arguments, seed: u64, resume: &search::State) -> Settings {
    let budget = Budget::Evaluations(resume.evaluations.saturating_add(arguments.evals));
    Settings {
        bets: if arguments.single {
            1
        } else {
            arguments.bets as usize
        },
        bet_share: if arguments.single {
            0.0
        } else {
            arguments.bet_ratio
        },
        resume: resume.clone(),
        ..Settings::new(Objective::Mixed, budget, seed)
    }
}

/// The best proved routine so far.
struct Found {
    routine: Routine,
    state: search::State,
    algorithms: Vec<(String, f64)>,
}

impl Found {
    fn improve(
        &mut self,
        source: &Source,
        target: &Target,
        start: &optimize::Start,
        settings: Settings,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        let programs: Vec<_> = start.variants.iter().map(|v| v.program.clone()).collect();
        let stop = AtomicBool::new(observer.is_interrupted());
        let mut report = |progress: search::Progress| {
            observer.notify(Event::Searching {
                label: &source.name,
                progress: &progress,
                left: None,
            });
            stop.store(observer.is_interrupted(), Ordering::Relaxed);
        };
        let outcome = search::search(
            &programs,
            &source.signature,
            target,
            &settings,
            &stop,
            &mut report,
        )?;
        let is_proved = |routine: &&_| optimize::prove(source, target.abi, routine).is_ok();
        let winners = outcome.winners(settings.objective);
        if let Some(proved) = winners.map(|finalist| &finalist.routine).find(is_proved) {
            self.routine = proved.clone();
        }
        let standings = start.variants.iter().zip(outcome.standings);
        let raced = standings.filter(|(_, standing)| standing.cycles.is_finite());
        self.algorithms = raced
            .map(|(variant, standing)| (variant.name.clone(), standing.cycles))
            .collect();
        self.state = outcome.state;
        Ok(())
    }
}

fn nasm(
    arguments: &Arguments,
    subject: &Subject,
    report: &Report,
    routine: &Routine,
) -> Result<String, Error> {
    let mut comment = format!(
        "Generated by limbsmith, with seed {} and {} candidates.",
        report.seed, report.evals
    );
    if let Some([baseline, result]) = report.cycles {
        comment += &format!(
            "\n{result:.1} cycles, against {baseline:.1} for {}, on {}.",
            report.baseline,
            search::host_name()
        );
    }
    if let Some(note) = &arguments.log_comment {
        // Quoted, since NASM would join the next line to one that ends in a backslash.
        comment += &format!("\nNote: {note:?}");
    }
    let mut description = subject
        .contract
        .clone()
        .unwrap_or_else(|| subject.source.contract())
        .describe();
    if subject.contract.is_none() {
        description.ensures = vec!["the outputs of the function in the JSON".into()];
    }
    let function = assembly::Function {
        symbol: report.symbol.clone(),
        comment: format!(
            "{}\n\n{description}\n\
             Target:   x86-64 System V, BMI2, ADX\n\
             Timing:   no branch or address depends on operand values\n\
             Checked:  the bytes, by the checker proved in Coq; the assembler is trusted",
            report.symbol
        ),
        routine,
    };
    let source = assembly::Source {
        comment,
        condition: String::new(),
        hidden_macro: String::new(),
        abi: Abi::Sysv,
        functions: vec![function],
    };
    Ok(source.nasm()?)
}

fn unwritable(path: &Path, error: &std::io::Error) -> Error {
    Error::Usage(format!("cannot write {}: {error}", path.display()))
}

/// Writes a file whole or not at all.
fn write(path: &Path, text: &str) -> Result<(), Error> {
    let attempt = || {
        let create = |staged: &Path| std::fs::File::create_new(staged);
        let mut staged = tempfile::Builder::new().make_in(path.with_file_name("."), create)?;
        staged.write_all(text.as_bytes())?;
        staged.persist(path).map(drop).map_err(|error| error.error)
    };
    attempt().map_err(|error| unwritable(path, &error))
}
