//! Progress on stderr: a live line on a terminal, and plain lines anywhere else.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use library::{Event, Observer};
use signal_hook::{consts::SIGINT, flag};

/// The time between two plain lines about one search.
const LINE_INTERVAL: Duration = Duration::from_secs(5);

/// The steps of a search's bar.
const STEPS: f64 = 1000.0;

/// The exit code that shells give a process ended by Ctrl-C.
const INTERRUPTED: i32 = 130;

/// Shows a job's progress.
pub struct Display {
    bar: Option<ProgressBar>,
    last_line: Mutex<Instant>,
    interrupted: Arc<AtomicBool>,
}

impl Display {
    /// For a job that Ctrl-C ends at once.
    pub fn new() -> Display {
        let style = ProgressStyle::with_template("{prefix:>8.bold} {bar:12} {wide_msg}");
        let bar = || ProgressBar::new(1).with_style(style.expect("the template is valid"));
        Display {
            bar: std::io::stderr().is_terminal().then(bar),
            last_line: Mutex::new(Instant::now()),
            interrupted: Arc::default(),
        }
    }

    /// For a search: the first Ctrl-C makes it finish with what it has, and a second ends it at once.
    pub fn interruptible() -> Display {
        let display = Display::new();
        let raised = || Arc::clone(&display.interrupted);
        flag::register_conditional_shutdown(SIGINT, INTERRUPTED, raised())
            .and_then(|_| flag::register(SIGINT, raised()))
            .expect("SIGINT can be caught");
        display
    }

    fn line(&self, text: &str) {
        match &self.bar {
            Some(bar) => bar.suspend(|| eprintln!("{text}")),
            None => eprintln!("{text}"),
        }
    }

    /// Shows a passing state: always on the live line, and now and then as a plain one.
    fn status(&self, label: &str, fraction: f64, message: impl FnOnce() -> String) {
        if let Some(bar) = &self.bar {
            bar.set_length(STEPS as u64);
            bar.set_position((STEPS * fraction) as u64);
            bar.set_prefix(label.to_owned());
            bar.set_message(message());
        } else if let Ok(mut last) = self.last_line.lock()
            && last.elapsed() >= LINE_INTERVAL
        {
            *last = Instant::now();
            eprintln!("{label}: {}", message());
        }
    }
}

impl Observer for Display {
    fn notify(&self, event: Event) {
        match event {
            Event::Proving { done, total } => {
                self.status("proving", done as f64 / total as f64, || {
                    format!("{done} of {total} functions")
                });
            }
            Event::Searching {
                label,
                progress,
                left,
            } => self.status(label, progress.spent, || {
                let counts = search::statistics(progress.routine);
                let left = left.map_or(format!("{:.0}% done", 100.0 * progress.spent), |left| {
                    format!("{}s left", left.as_secs())
                });
                let gain = progress.start_cycles / progress.cycles;
                format!(
                    "{}, {left}",
                    figures(progress.cycles, gain, counts.instructions, counts.spills)
                )
            }),
            Event::Searched {
                label,
                measurement: m,
                cycles,
            } => {
                let figures = figures(cycles, m.gain, m.instructions, m.spills);
                self.line(&format!(
                    "{label}: {figures}; best of {} candidates",
                    m.evals
                ));
            }
            Event::Warning(text) => self.line(&format!("warning: {text}")),
        }
    }

    fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

fn figures(cycles: f64, gain: f64, instructions: usize, spills: usize) -> String {
    format!("{cycles:.1} cycles, gain {gain:.2}x, {instructions} instructions, {spills} spills")
}
