//! A C compiler's command line.

use std::path::{Path, PathBuf};

use crate::Error;

/// The options whose value is the next argument.
const WITH_VALUE: [&str; 29] = [
    "-o",
    "-x",
    "-I",
    "-D",
    "-U",
    "-L",
    "-l",
    "-u",
    "-z",
    "-B",
    "-MF",
    "-MT",
    "-MQ",
    "-MJ",
    "-include",
    "-imacros",
    "-isystem",
    "-iquote",
    "-idirafter",
    "-iprefix",
    "-isysroot",
    "--sysroot",
    "--param",
    "-target",
    "-mllvm",
    "-Xclang",
    "-Xassembler",
    "-Xlinker",
    "-Xpreprocessor",
];

/// The options after which no object is written, even with `-c`.
const STOP_EARLY: [&str; 10] = [
    "-E",
    "-S",
    "-M",
    "-MM",
    "-fsyntax-only",
    "-emit-llvm",
    "-###",
    "--version",
    "--help",
    "-dumpversion",
];

/// How deep response files may name each other.
const MAX_DEPTH: usize = 16;

/// What a command line asks for.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct CommandLine {
    /// Everything but the inputs, `-c`, `-o` and `-x`.
    pub options: Vec<String>,
    /// The inputs, each with its language as `-x` names it.
    pub inputs: Vec<(String, String)>,
    output: Option<String>,
    has_c: bool,
    stops_early: bool,
}

impl CommandLine {
    pub fn parse(arguments: &[String]) -> Result<CommandLine, Error> {
        let mut line = CommandLine::default();
        let mut language = None;
        let mut arguments = expand(arguments, 0)?.into_iter();
        while let Some(argument) = arguments.next() {
            let value = WITH_VALUE
                .contains(&argument.as_str())
                .then(|| arguments.next());
            if value == Some(None) {
                return Err(Error::Usage(format!("{argument} needs a value")));
            }
            let value = value.flatten();
            let joined = |option| {
                argument
                    .strip_prefix(option)
                    .map(|rest: &str| value.clone().unwrap_or(rest.into()))
            };
            if argument == "-c" {
                line.has_c = true;
            } else if let Some(output) = joined("-o") {
                line.output = Some(output);
            } else if let Some(named) = joined("-x") {
                language = Some(named).filter(|named| named != "none");
            } else if argument == "-" || !argument.starts_with('-') {
                let language = language
                    .clone()
                    .unwrap_or_else(|| language_of(&argument).into());
                line.inputs.push((argument, language));
            } else {
                line.stops_early |= STOP_EARLY.contains(&argument.as_str());
                line.options.extend([argument].into_iter().chain(value));
            }
        }
        if line.writes_objects() && line.output.is_some() && line.inputs.len() > 1 {
            return Err(Error::Usage(
                "-o names one object, and there are several inputs".into(),
            ));
        }
        Ok(line)
    }

    fn has_source(&self) -> bool {
        self.inputs.iter().any(|(_, language)| is_ours(language))
    }

    /// Whether it compiles C to objects, and stops there.
    pub fn writes_objects(&self) -> bool {
        self.has_c && !self.stops_early && self.has_source()
    }

    /// Whether it compiles C and links it in one step.
    pub fn links_source(&self) -> bool {
        !self.has_c && !self.stops_early && self.has_source()
    }

    pub fn object_of(&self, input: &str) -> PathBuf {
        let default =
            || Path::new(Path::new(input).file_name().unwrap_or_default()).with_extension("o");
        self.output.as_ref().map_or_else(default, PathBuf::from)
    }

    /// The options that name a dependency file and its target as they would be named for `object`.
    pub fn dependency_options(&self, object: &Path) -> Vec<String> {
        let has = |prefixes: &[&str]| {
            self.options
                .iter()
                .any(|option| prefixes.iter().any(|prefix| option.starts_with(prefix)))
        };
        let mut options = Vec::new();
        if has(&["-MD", "-MMD"]) && !has(&["-MF"]) {
            options.extend([
                "-MF".into(),
                object.with_extension("d").display().to_string(),
            ]);
        }
        if has(&["-MD", "-MMD", "-Wp,-MD", "-Wp,-MMD"]) && !has(&["-MT", "-MQ"]) {
            options.extend(["-MQ".into(), object.display().to_string()]);
        }
        options
    }
}

/// Whether this compiler takes the language.
pub fn is_ours(language: &str) -> bool {
    matches!(language, "c" | "cpp-output" | "ir")
}

fn language_of(file: &str) -> &'static str {
    match Path::new(file)
        .extension()
        .and_then(|extension| extension.to_str())
    {
        Some("c") => "c",
        Some("i") => "cpp-output",
        Some("ll") => "ir",
        _ => "none",
    }
}

/// Replaces each `@FILE` by the words in it.
fn expand(arguments: &[String], depth: usize) -> Result<Vec<String>, Error> {
    let mut expanded = Vec::new();
    for argument in arguments {
        let Some(file) = argument.strip_prefix('@') else {
            expanded.push(argument.clone());
            continue;
        };
        let fault = |cause: &dyn std::fmt::Display| {
            Error::Usage(format!("cannot read the arguments in {file}: {cause}"))
        };
        if depth == MAX_DEPTH {
            return Err(fault(&"response files name each other without end"));
        }
        let text = std::fs::read_to_string(file).map_err(|error| fault(&error))?;
        let words = shlex::split(&text.trim_start_matches('\u{feff}').replace('\r', ""))
            .ok_or_else(|| fault(&"a quotation is not closed"))?;
        expanded.extend(expand(&words, depth + 1)?);
    }
    Ok(expanded)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> CommandLine {
        CommandLine::parse(&shlex::split(line).unwrap()).unwrap()
    }

    #[test]
    fn values_of_options_are_no_inputs() {
        let line = parse("-I inc -include pre.c -MD -c src/a.c -oout/a.o -DX=1");
        assert!(line.writes_objects());
        assert_eq!(line.inputs, [("src/a.c".into(), "c".into())]);
        assert_eq!(
            line.options,
            ["-I", "inc", "-include", "pre.c", "-MD", "-DX=1"]
        );
        assert_eq!(
            line.dependency_options(&line.object_of("src/a.c")),
            ["-MF", "out/a.d", "-MQ", "out/a.o"]
        );
        assert_eq!(
            parse("-c src/b.x.c").object_of("src/b.x.c"),
            Path::new("b.x.o")
        );
    }

    #[test]
    fn other_jobs_are_not_ours() {
        for line in [
            "-E a.c",
            "-c -S a.c",
            "a.o b.o -o prog",
            "-c a.S",
            "--version",
            "-c -x assembler a.c",
        ] {
            assert!(
                !parse(line).writes_objects() && !parse(line).links_source(),
                "{line}"
            );
        }
        assert!(parse("a.c -o prog").links_source());
    }
}
