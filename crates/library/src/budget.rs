//! How long to search, and for what.

use std::time::Duration;

use clap::Args;
use search::Objective;
use serde::{Deserialize, Serialize};

/// The budget when none is given.
const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// The arguments of a search.
#[derive(Args, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[command(next_help_heading = "Search")]
#[serde(default)]
pub struct Search {
    /// The search's budget in time, such as 90s, 5m or 1h30m [default: 60s]
    #[arg(long = "time", value_name = "TIME", value_parser = parse_seconds, conflicts_with = "evals")]
    pub seconds: Option<f64>,
    /// The search's budget in candidates, such as 200k; 0 searches nothing
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub evals: Option<u64>,
    /// The seed of the search's random choices
    #[arg(long, value_name = "N", default_value_t)]
    pub seed: u64,
    /// What to make fast: a dependent chain of calls, independent calls, or both
    #[arg(long, value_name = "latency|throughput|mixed", default_value = "mixed", value_parser = parse_objective)]
    pub objective: Objective,
    /// Search as shard I of N, for `limbsmith merge` to combine
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    pub shard: Option<(u32, u32)>,
    /// Go on from the state in DIR/.search; what it spent counts against the budget
    #[arg(long)]
    #[serde(skip)]
    pub resume: bool,
}

impl Search {
    /// No search: the same arguments then give the same code on every machine.
    pub fn none() -> Search {
        Search {
            evals: Some(0),
            ..Search::default()
        }
    }

    /// Whether the budget is zero.
    pub fn is_none(&self) -> bool {
        self.evals == Some(0) || self.seconds == Some(0.0)
    }

    /// The budget in time, unless it is counted in candidates.
    pub fn time(&self) -> Option<Duration> {
        let time = self
            .seconds
            .map_or(Ok(DEFAULT_TIME), Duration::try_from_secs_f64);
        time.ok().filter(|_| self.evals.is_none())
    }
}

fn parse_seconds(text: &str) -> Result<f64, String> {
    let text = text.trim().to_ascii_lowercase();
    let text = if text.parse::<f64>().is_ok() {
        text + "s"
    } else {
        text
    };
    match humantime::parse_duration(&text) {
        Ok(time) if time.as_secs() <= u32::MAX.into() => Ok(time.as_secs_f64()),
        Ok(_) => Err("that is more than a century".into()),
        Err(error) => Err(format!("{error}; write a time such as 90s, 5m or 1h30m")),
    }
}

/// Reads a count such as `2000`, `200k`, `0.4M` or `1e3`.
pub fn parse_count(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().replace('_', "").to_ascii_lowercase();
    let scales = [('k', 1e3), ('m', 1e6), ('g', 1e9)].into_iter();
    let mut scaled = scales.filter_map(|(suffix, scale)| Some((text.strip_suffix(suffix)?, scale)));
    let (digits, scale) = scaled.next().unwrap_or((&text, 1.0));
    match digits.trim().parse::<f64>().map(|number| number * scale) {
        Ok(count) if (0.0..1e18).contains(&count) && (count - count.round()).abs() < 1e-6 => {
            Ok(count.round() as u64)
        }
        _ => Err("expected a whole number, such as 0, 2000 or 200k"),
    }
}

/// Reads `latency`, `throughput` or `mixed`.
pub fn parse_objective(text: &str) -> Result<Objective, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "latency" => Ok(Objective::Latency),
        "throughput" => Ok(Objective::Throughput),
        "mixed" => Ok(Objective::Mixed),
        _ => Err("expected latency, throughput or mixed"),
    }
}

fn parse_shard(text: &str) -> Result<(u32, u32), &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(i, n)| Some((i.trim().parse().ok()?, n.trim().parse().ok()?)));
    let is_valid = |&(index, count): &(u32, u32)| (1..=count).contains(&index);
    numbers
        .filter(is_valid)
        .ok_or("expected I/N, with shards numbered from 1 to N")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn budgets_as_people_type_them() {
        let times = ["90s", "90", " 1M 30S", "1.5m", "90000ms"];
        assert_eq!(times.map(|time| parse_seconds(time).unwrap()), [90.0; 5]);
        let counts = ["400000", "400_000", "400k", "400 K", "0.4M", "4e5"];
        assert_eq!(
            counts.map(|count| parse_count(count).unwrap()),
            [400_000; 6]
        );
        assert_eq!(parse_shard("2/8"), Ok((2, 8)));
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "-1", "nan", "inf", "soon", "1e99"] {
            assert!(
                parse_seconds(text).is_err() && parse_count(text).is_err(),
                "{text}"
            );
        }
        assert!(parse_count("0.5").is_err());
        assert!(
            ["0/8", "9/8", "1", "1/0"]
                .iter()
                .all(|text| parse_shard(text).is_err())
        );
    }
}
