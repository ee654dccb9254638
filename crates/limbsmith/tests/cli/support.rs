//! Runs the command in a scratch folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

/// A scratch folder that is the working directory of every command.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Scratch {
        Scratch(tempfile::tempdir().unwrap())
    }

    /// A scratch folder with an unsearched library `f` in `out`.
    pub fn with_library(field: &str, options: &str) -> Scratch {
        let scratch = Scratch::new();
        scratch.expect(
            0,
            &format!("build {field} --name f -o out --evals 0 {options}"),
        );
        scratch
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    /// limbsmith, with arguments that are separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_limbsmith"));
        command
            .current_dir(self.0.path())
            .args(arguments.split_whitespace());
        command
    }

    /// Runs limbsmith, checks its exit code, and returns all that it printed.
    #[track_caller]
    pub fn expect(&self, code: i32, arguments: &str) -> String {
        printed(code, self.command(arguments).output().unwrap())
    }

    /// Runs limbsmith with `--json`, checks its exit code, and returns the document.
    #[track_caller]
    pub fn json(&self, code: i32, arguments: &str) -> Value {
        let output = self.command(arguments).arg("--json").output().unwrap();
        let document = serde_json::from_slice(&output.stdout);
        printed(code, output);
        document.unwrap()
    }

    /// Runs a shell script that must succeed, with limbsmith on its `PATH`.
    #[track_caller]
    pub fn shell(&self, script: &str) -> String {
        let tools = Path::new(env!("CARGO_BIN_EXE_limbsmith")).parent().unwrap();
        let path = format!("{}:{}", tools.display(), std::env::var("PATH").unwrap());
        let mut bash = Command::new("bash");
        bash.args(["-euo", "pipefail", "-c", script])
            .env("PATH", path);
        printed(0, bash.current_dir(self.0.path()).output().unwrap())
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    pub fn write(&self, relative: &str, text: &str) {
        fs::write(self.path(relative), text).unwrap();
    }

    /// Replaces the first `old` after `anchor`.
    #[track_caller]
    pub fn edit(&self, relative: &str, anchor: &str, old: &str, new: &str) {
        let text = self.read(relative);
        let (head, tail) = text.split_at(text.find(anchor).unwrap());
        assert!(tail.contains(old), "no {old:?} after {anchor:?}");
        self.write(relative, &format!("{head}{}", tail.replacen(old, new, 1)));
    }

    pub fn edit_json(&self, relative: &str, edit: impl FnOnce(&mut Value)) {
        let mut value = serde_json::from_str(&self.read(relative)).unwrap();
        edit(&mut value);
        self.write(relative, &value.to_string());
    }

    /// The contents of the files at the top of a folder.
    pub fn snapshot(&self, folder: &str) -> BTreeMap<String, String> {
        let paths = fs::read_dir(self.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let read = |path: PathBuf| {
            Some((
                path.file_name()?.to_str()?.into(),
                fs::read_to_string(&path).ok()?,
            ))
        };
        paths.filter_map(read).collect()
    }

    /// Tests the library `f` in a folder against the big-integer oracle.
    #[track_caller]
    pub fn agrees_with_oracle(&self, folder: &str, field: &str, flags: &[&str]) {
        let prime: field::prime::Prime = field.parse().unwrap();
        oracle::test(&self.path(folder), "f", prime.value(), flags).unwrap();
    }
}

/// All that a process printed, provided that it exited with this code.
#[track_caller]
pub fn printed(code: i32, output: Output) -> String {
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(code), "{text}");
    text
}
