//! `limbsmith bench`.

use std::path::PathBuf;

use serde_json::json;

use crate::display::Display;
use crate::outcome::{Outcome, Report, Status};

#[derive(clap::Args)]
pub struct Args {
    /// Libraries to time side by side
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Keep the timings in each limbsmith.json, for `merge --worst-case`
    #[arg(long)]
    record: bool,
}

pub fn run(args: Args) -> Outcome {
    let rows = library::bench::bench(&args.folders, args.record, &Display::new())?;
    let processor = search::host_name();
    let mut text =
        format!("Core cycles per call on {processor}; the gain is over unsearched code.\n\n");
    text += &format!(
        "{:<18} {:>8} {:>12} {:>7} {:>6} {:>9}  folder\n",
        "function", "chained", "independent", "spread", "gain", "reported"
    );
    for row in &rows {
        let (cycles, reported) = (
            row.cycles,
            row.reported_gain
                .map_or("-".into(), |gain| format!("{gain:.2}x")),
        );
        text += &format!(
            "{:<18} {:>8.1} {:>12.1} {:>6.1}% {:>5.2}x {reported:>9}  {}\n",
            row.function,
            cycles.latency,
            cycles.throughput,
            100.0 * cycles.spread,
            row.gain,
            row.folder
        );
    }
    Ok(Report {
        status: Status::Done,
        text,
        json: json!({ "processor": processor, "timings": rows }),
    })
}
