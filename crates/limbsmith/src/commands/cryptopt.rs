//! `limbsmith cryptopt`.

use cryptopt::Arguments;
use serde_json::json;

use crate::display::Display;
use crate::outcome::{Outcome, Report, Status};

pub fn run(arguments: &Arguments) -> Outcome {
    let run = cryptopt::run(arguments, &Display::interruptible())?;
    let mut text = String::new();
    if let Some(path) = &run.resumed {
        text += &format!("went on from {}\n", path.display());
    }
    if arguments.verbose {
        for (name, cycles) in &run.algorithms {
            text += &format!("{cycles:8.1} cycles  {name}\n");
        }
    }
    if let Some([_, cycles]) = run.cycles {
        text += &format!(
            "{}: {cycles:.1} cycles, {:.2}x as fast as {}\n",
            run.symbol, run.ratio, run.baseline
        );
    }
    text += &format!("proved: {}\nwrote {}\n", run.symbol, run.assembly.display());
    let json = json!({
        "verdict": "proved",
        "symbol": run.symbol,
        "assembly": run.assembly.to_string_lossy(),
        "state": run.state.to_string_lossy(),
        "resumed": run.resumed.as_deref().map(|path| path.to_string_lossy()),
        "seed": run.seed,
        "evals": run.evals,
        "cycles": run.cycles.map(|[baseline, result]| json!({ "baseline": baseline, "result": result })),
        "ratio": run.ratio,
        "baseline": run.baseline,
        "algorithms": run.algorithms,
    });
    let status = Status::Done;
    Ok(Report { status, text, json })
}
