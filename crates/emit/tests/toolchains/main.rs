//! Each package is linted and tested with its own toolchain. The known answers that it ships come
//! from big integers, so its own tests are the oracle.
//!
//! They need GCC, G++, Clang, `powerpc-linux-gnu-gcc`, `qemu-ppc`, Go, a JDK and Zig on the PATH.

mod c;
mod drivers;
mod fixtures;
mod go;
mod java;
mod json;
mod lowering;
mod rust;
mod zig;

use std::path::Path;
use std::process::{Command, Output};

use limbsmith_emit::File;
use tempfile::TempDir;

/// Printed files in a folder of their own.
struct Package(TempDir);

impl Package {
    fn new(files: Vec<File>) -> Package {
        let folder = TempDir::new().unwrap();
        for File { path, text } in files {
            let path = folder.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        Package(folder)
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn attempt(&self, script: &str) -> Output {
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(self.path());
        shell.output().unwrap()
    }

    /// Runs a shell script that must succeed, and returns all that it printed.
    fn run(&self, script: &str) -> String {
        let output = self.attempt(script);
        let printed =
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success(), "{script}\n{printed}");
        printed
    }
}
