//! Races generated libraries against their peers: all in one process, interleaved, and each called
//! through its C symbol. Times are in core cycles.

mod calls;
mod contender;
mod curves;
mod fiat;
mod heat;
mod imported;
mod ours;
mod plot;
mod rivals;
mod secp256k1;
mod suites;
mod timing;

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

use suites::{Race, Suite};

#[derive(Parser)]
#[command(about)]
struct Args {
    /// The races to run
    #[arg(default_value = "peers")]
    suites: Vec<Suite>,
    /// The search budget of each field, or 0 for none
    #[arg(long, default_value = "60s")]
    time: String,
    /// The shorter budget of the `budget` race
    #[arg(long, default_value = "10s")]
    short_time: String,
    /// Race these fields instead
    #[arg(long, value_delimiter = ',')]
    fields: Vec<String>,
    /// A folder of Fiat Cryptography's JSON output, such as p256_64.json
    #[arg(long, value_name = "DIR")]
    fiat_json: Option<PathBuf>,
    /// The Clang that compiles Fiat's C
    #[arg(long, default_value = "clang-19")]
    clang: String,
    /// The command to race, in place of a fresh release build
    #[arg(long, value_name = "FILE")]
    limbsmith: Option<PathBuf>,
    /// Reuse the libraries and objects of the last race
    #[arg(long)]
    keep: bool,
    /// Draw the `peers` race into this SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let sources = peers::Sources::fetch()?;
    let target = sources.target()?;
    let [libraries, objects] = ["libraries", "objects"].map(|name| target.join("race").join(name));
    for folder in [&libraries, &objects] {
        if folder.exists() && !args.keep {
            fs::remove_dir_all(folder)?;
        }
        fs::create_dir_all(folder)?;
    }
    let race = Race {
        builder: ours::Builder {
            limbsmith: sources.limbsmith(args.limbsmith)?,
            folder: libraries,
        },
        rivals: rivals::Rivals {
            sources,
            folder: objects,
            fiat_json: args.fiat_json,
            clang: args.clang,
        },
        time: args.time,
        short_time: args.short_time,
        fields: args.fields,
        plot: args.plot,
    };
    args.suites
        .into_iter()
        .try_for_each(|suite| race.run(suite))
}
