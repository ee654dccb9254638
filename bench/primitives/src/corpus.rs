//! The source files, and their objects under each compiler.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use peers::{Sodium, Sources};

/// ML-KEM's reference code, within PQClean.
pub const ML_KEM: &str = "crypto_kem/ml-kem-768/clean";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compiler {
    Limbsmith,
    Gcc,
    Clang,
}

impl Compiler {
    pub fn name(self) -> &'static str {
        match self {
            Compiler::Limbsmith => "limbsmith",
            Compiler::Gcc => "GCC",
            Compiler::Clang => "Clang",
        }
    }
}

/// A source file.
pub struct File {
    /// Its path within its library.
    pub name: String,
    path: PathBuf,
}

impl File {
    /// libsodium's other files hold its allocator, its codecs and its sources of randomness.
    pub fn is_primitive(&self) -> bool {
        self.name.starts_with("crypto_") || self.name.starts_with("common")
    }
}

/// An object, and the seconds that it took. Or the reason why there is none.
pub type Compiled = Result<(PathBuf, f64), String>;

pub struct Corpus {
    pub sodium: Sodium,
    pub pqclean: PathBuf,
    pub sodium_files: Vec<File>,
    pub pqclean_files: Vec<File>,
    /// Where the objects go.
    pub folder: PathBuf,
    limbsmith: PathBuf,
    clang: String,
}

impl Corpus {
    pub fn new(sources: &Sources, limbsmith: PathBuf, clang: String) -> Result<Corpus> {
        let (sodium, pqclean) = (Sodium::unpack(sources)?, sources.pqclean()?);
        let file = |root: &Path, name: &Path| File {
            name: name.display().to_string(),
            path: root.join(name),
        };
        let mut sodium_files = sodium.files()?;
        sodium_files.retain(|name| !name.ends_with("runtime.c"));
        let kem = "cbd indcpa kem ntt poly polyvec reduce symmetric-shake verify".split(' ');
        let kem = kem.map(|stem| format!("{ML_KEM}/{stem}.c"));
        Ok(Corpus {
            sodium_files: (sodium_files.iter())
                .map(|name| file(&sodium.library(), name))
                .collect(),
            pqclean_files: (kem.chain(["common/fips202.c".into()]))
                .map(|name| file(&pqclean, name.as_ref()))
                .collect(),
            folder: sources.target()?.join("primitives"),
            sodium,
            pqclean,
            limbsmith,
            clang,
        })
    }

    /// A compiler's command, with the flags that all files share.
    pub fn command(&self, compiler: Compiler) -> Command {
        let mut command = match compiler {
            Compiler::Limbsmith => Command::new(&self.limbsmith),
            Compiler::Gcc => Command::new("gcc"),
            Compiler::Clang => Command::new(&self.clang),
        };
        if compiler == Compiler::Limbsmith {
            command.arg("cc").env("CLANG", &self.clang);
        }
        command.args(["-O3", "-fPIC", "-fno-semantic-interposition", "-w"]);
        command.args(self.sodium.flags());
        command
    }

    /// The same, for code that includes PQClean's headers.
    pub fn command_for_pqclean(&self, compiler: Compiler) -> Command {
        let mut command = self.command(compiler);
        for folder in ["common", ML_KEM] {
            command.arg("-iquote").arg(self.pqclean.join(folder));
        }
        command
    }

    /// Compiles a file, unless an earlier run has tried.
    pub fn compile(&self, compiler: Compiler, file: &File) -> Result<Compiled> {
        let folder = self.folder.join(compiler.name());
        let object = folder.join(file.name.replace('/', "-")).with_extension("o");
        let note = object.with_extension("txt");
        if !note.exists() {
            fs::create_dir_all(folder)?;
            let mut command = match file.path.starts_with(&self.pqclean) {
                true => self.command_for_pqclean(compiler),
                false => self.command(compiler),
            };
            command.arg("-c").arg(&file.path).arg("-o").arg(&object);
            let began = Instant::now();
            let output = command.output()?;
            match output.status.success() {
                true => fs::write(&note, began.elapsed().as_secs_f64().to_string())?,
                false => fs::write(&note, output.stderr)?,
            }
        }
        let note = fs::read_to_string(note)?;
        Ok(note.parse().map(|seconds| (object, seconds)).map_err(|_| {
            let roots = [self.sodium.library(), self.pqclean.clone()];
            let cut =
                |text: String, root: &PathBuf| text.replace(&format!("{}/", root.display()), "");
            roots.iter().fold(note, cut)
        }))
    }

    /// Links both libraries into a shared one, with `c/runtime.c` and `c/cells.c`. `choose` says
    /// which compiler's object to take for each file.
    pub fn link(&self, name: &str, choose: impl Fn(&File) -> Result<PathBuf>) -> Result<PathBuf> {
        let library = self.folder.join(format!("lib{name}.so"));
        let ours = Path::new(env!("CARGO_MANIFEST_DIR")).join("c");
        let mut command = self.command_for_pqclean(Compiler::Gcc);
        command.args(["-shared", "-Wl,-Bsymbolic,-z,defs", "-o"]);
        command.arg(&library);
        command.args(["runtime.c", "cells.c"].map(|file| ours.join(file)));
        command.args(["test/common/nistkatrng.c", "common/aes.c"].map(|f| self.pqclean.join(f)));
        for file in self.sodium_files.iter().chain(&self.pqclean_files) {
            command.arg(choose(file)?);
        }
        peers::run(&mut command)?;
        Ok(library)
    }

    /// An object that must compile.
    pub fn object(&self, compiler: Compiler, file: &File) -> Result<PathBuf> {
        let compiled = self.compile(compiler, file)?;
        let (object, _) = compiled.map_err(|why| anyhow::anyhow!("{}: {why}", file.name))?;
        Ok(object)
    }
}
