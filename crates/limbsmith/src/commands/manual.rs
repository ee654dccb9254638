//! `limbsmith completions` and `limbsmith man`.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;
use serde_json::json;

use crate::Cli;
use crate::outcome::{Failure, Outcome, Report, Status};

fn text(bytes: &[u8]) -> Outcome {
    let text = String::from_utf8_lossy(bytes).into_owned();
    Ok(Report {
        status: Status::Done,
        json: json!({ "text": text }),
        text,
    })
}

pub fn completions(shell: Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "limbsmith", &mut script);
    text(&script)
}

/// One page, with a section for each command.
pub fn man() -> Outcome {
    let render = |page: &mut Vec<u8>| -> std::io::Result<()> {
        let mut cli = Cli::command().disable_help_subcommand(true);
        cli.build();
        let man = Man::new(cli.clone());
        man.render_title(page)?;
        man.render_name_section(page)?;
        man.render_synopsis_section(page)?;
        for command in cli.get_subcommands() {
            let mut options = Vec::new();
            Man::new(command.clone()).render_options_section(&mut options)?;
            let (name, about) = (command.get_name(), command.get_about().unwrap_or_default());
            writeln!(page, ".SH \"limbsmith {name}\"\n{about}")?;
            page.extend(
                String::from_utf8_lossy(&options)
                    .replace(".SH", ".SS")
                    .bytes(),
            );
        }
        writeln!(
            page,
            ".SH \"EXIT STATUS\"\n.nf\n{}\n.fi",
            crate::outcome::EXIT_CODES
        )
    };
    let mut page = Vec::new();
    render(&mut page).map_err(Failure::bad_input)?;
    text(&page)
}
