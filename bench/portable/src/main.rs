//! Races the C, Rust and Go outputs against their peers in the same language and compiler.
//!
//! Each harness alternates short batches of ours and the peer's, and keeps the least time of each.

#[path = "../../race/src/fiat.rs"]
mod fiat_c;
mod fiat_go;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clap::Parser;
use itertools::Itertools;
use peers::run;

/// The nine fields of the CryptOpt paper, and Fiat's file for each.
const FIELDS: [(&str, &str); 9] = [
    ("curve25519", "curve25519_64"),
    ("p224", "p224_64"),
    ("p256", "p256_64"),
    ("p384", "p384_64"),
    ("p434", "p434_64"),
    ("p448", "p448_solinas_64"),
    ("p521", "p521_64"),
    ("poly1305", "poly1305_64"),
    ("secp256k1", "secp256k1_montgomery_64"),
];
const PAIRING_FIELDS: [&str; 2] = ["bn254", "bls12-381"];
const GNARK: &str = "github.com/consensys/gnark-crypto";

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Race {
    /// Portable C against Fiat's, under GCC
    Gcc,
    /// The same under Clang
    Clang,
    /// Portable Rust against the fiat-crypto crate
    Rust,
    /// Portable Go against Fiat's
    Go,
    /// The Rust crate against arkworks, both with their assembly
    Arkworks,
    /// The Go module against gnark-crypto, both with their assembly
    Gnark,
}

#[derive(Parser)]
#[command(about)]
struct Args {
    /// The races to run
    #[arg(required = true)]
    races: Vec<Race>,
    /// A folder of Fiat Cryptography's JSON output, such as p256_64.json
    #[arg(long, value_name = "DIR")]
    fiat_json: Option<PathBuf>,
    /// The command that builds our libraries
    #[arg(long, value_name = "FILE", default_value = "target/release/limbsmith")]
    limbsmith: PathBuf,
    /// The search budget of each field with assembly
    #[arg(long, default_value = "60s")]
    time: String,
    /// Race only these of the nine fields
    #[arg(long, value_delimiter = ',')]
    fields: Vec<String>,
    /// More arguments for `limbsmith build`
    #[arg(last = true)]
    build: Vec<String>,
    /// Where the libraries and harnesses are built
    #[arg(long, value_name = "DIR", default_value = "target/portable")]
    folder: PathBuf,
}

/// A field with Fiat's code for it.
struct Field {
    name: &'static str,
    file: &'static str,
    json: PathBuf,
    fiat: fiat_c::Source,
}

impl Field {
    fn symbol(&self, operation: &str) -> String {
        let carry = if self.fiat.unsaturated { "carry_" } else { "" };
        format!("{}{carry}{operation}", self.fiat.prefix)
    }
}

fn main() -> Result<()> {
    let mut args = Args::parse();
    args.folder = std::path::absolute(&args.folder)?;
    for &race in &args.races {
        let (names, output) = match race {
            Race::Arkworks => (PAIRING_FIELDS.to_vec(), args.arkworks()?),
            Race::Gnark => (PAIRING_FIELDS.to_vec(), args.gnark()?),
            _ => {
                let fields = args.fields()?;
                let output = match race {
                    Race::Gcc => args.c(&fields, "gcc")?,
                    Race::Clang => args.c(&fields, "clang-19")?,
                    Race::Rust => args.rust(&fields)?,
                    _ => args.go(&fields)?,
                };
                (fields.iter().map(|field| field.name).collect(), output)
            }
        };
        table(race, &names, &String::from_utf8(output)?)?;
    }
    Ok(())
}

fn table(race: Race, names: &[&str], output: &str) -> Result<()> {
    println!(
        "| {race:?}: lead (peer / ours, ns) | mul, chain | mul, independent | square, chain | square, independent |"
    );
    println!("|---|---|---|---|---|");
    let mut leads = Vec::new();
    for (name, line) in names.iter().zip_eq(output.lines()) {
        let times: Vec<f64> = line.split_whitespace().map(str::parse).try_collect()?;
        let cell =
            |pair: &[f64]| format!("{:.2} ({:.1} / {:.1})", pair[1] / pair[0], pair[1], pair[0]);
        println!("| {name} | {} |", times.chunks(2).map(cell).join(" | "));
        leads.extend(times.chunks(2).map(|pair| pair[1] / pair[0]));
    }
    let mean = (leads.iter().map(|lead| lead.ln()).sum::<f64>() / leads.len() as f64).exp();
    println!(
        "\nGeometric mean {mean:.2}, least {:.2}.\n",
        leads.into_iter().fold(f64::INFINITY, f64::min)
    );
    Ok(())
}

fn write(folder: &Path, files: &[(&str, &str)]) -> Result<()> {
    fs::create_dir_all(folder)?;
    Ok(files
        .iter()
        .try_for_each(|(name, text)| fs::write(folder.join(name), text))?)
}

/// Loops for Go's harness, given an element type and calls on `x` and `y`.
fn go_cells(ours: &str, element: &str, mul: &str, square: &str) -> String {
    let repeat = |element: &str, call: &str| {
        format!(
            "func(spread int) {{ var all [5]{element}; y := &all[4]; _ = y; for i := 0; i < calls; i++ {{ x := &all[i&spread&3]; {call} }} }}"
        )
    };
    let cells = |our_call, their_call| {
        format!(
            "cells({}, {})\n",
            repeat(&format!("{ours}.Element"), our_call),
            repeat(element, their_call)
        )
    };
    cells("x.Mul(x, y)", mul) + &cells("x.Square(x)", square) + "fmt.Println()\n"
}

impl Args {
    fn fields(&self) -> Result<Vec<Field>> {
        let folder = self
            .fiat_json
            .as_ref()
            .context("this race needs --fiat-json")?;
        let wanted = FIELDS
            .into_iter()
            .filter(|(name, _)| self.fields.is_empty() || self.fields.iter().any(|f| f == name));
        let load = |(name, file)| {
            let json = folder.join(format!("{file}.json"));
            Ok(Field {
                name,
                file,
                fiat: fiat_c::print(&json)?,
                json,
            })
        };
        wanted.map(load).collect()
    }

    /// Builds a library, and returns its name and its folder.
    fn library(&self, field: &str, emit: &str) -> Result<(String, PathBuf)> {
        let (name, folder) = (
            field.replace('-', "_"),
            self.folder
                .join(format!("{field}-{}", emit.replace(',', "-"))),
        );
        let budget = if emit.contains("x86-64") {
            ["--time", &self.time]
        } else {
            ["--evals", "0"]
        };
        let mut build = Command::new(&self.limbsmith);
        build.args([
            "build",
            field,
            "--name",
            &name,
            "--ops",
            "mul,square",
            "--emit",
            emit,
        ]);
        run(build.args(budget).args(&self.build).arg("-o").arg(&folder))?;
        Ok((name, folder))
    }

    fn c(&self, fields: &[Field], compiler: &str) -> Result<Vec<u8>> {
        let mut output = Vec::new();
        for field in fields {
            let ((name, library), folder) = (self.library(field.name, "c")?, self.folder.join("c"));
            write(
                &folder,
                &[
                    ("race.c", include_str!("../harness/race.c")),
                    ("fiat.c", &field.fiat.text),
                ],
            )?;
            let mut compile = Command::new(compiler);
            for operation in ["mul", "square"] {
                let upper = operation.to_uppercase();
                compile.args([
                    format!("-DOUR_{upper}={name}_{operation}"),
                    format!("-DTHEIR_{upper}={}", field.symbol(operation)),
                ]);
            }
            compile.args(["-O3", "-march=native", "race.c", "fiat.c", "-o", "race"]);
            run(compile
                .arg(library.join(format!("{name}.c")))
                .current_dir(&folder))?;
            output.extend(run(&mut Command::new(folder.join("race")))?);
        }
        Ok(output)
    }

    fn cargo(
        &self,
        libraries: &[(String, PathBuf)],
        peers: &str,
        main: &str,
        flags: &str,
    ) -> Result<Vec<u8>> {
        let paths = libraries
            .iter()
            .map(|(name, folder)| format!("{name} = {{ path = {:?} }}\n", folder.join("rust")))
            .join("");
        let manifest = format!(
            "[workspace]\n[package]\nname = \"race\"\nedition = \"2021\"\n[dependencies]\n{paths}{peers}"
        );
        let (folder, source) = (
            self.folder.join("rust"),
            format!(
                "{}\nfn main() {{\n{main}}}\n",
                include_str!("../harness/race.rs")
            ),
        );
        write(
            &folder.join("src"),
            &[("../Cargo.toml", &manifest), ("main.rs", &source)],
        )?;
        run(peers::cargo()
            .args(["run", "--release"])
            .env("RUSTFLAGS", flags)
            .current_dir(folder))
    }

    fn rust(&self, fields: &[Field]) -> Result<Vec<u8>> {
        let libraries: Vec<_> = fields
            .iter()
            .map(|field| self.library(field.name, "rust"))
            .try_collect()?;
        let line = |field: &Field| {
            let kinds = if field.fiat.unsaturated {
                ["loose", "tight"]
            } else {
                ["montgomery_domain"; 2]
            };
            // The crate and the JSON name this field differently.
            let prefix = field.fiat.prefix.replace("curve25519", "25519");
            let [input, output] = kinds.map(|kind| format!("{prefix}{kind}_field_element"));
            let [mul, square] = ["mul", "square"]
                .map(|name| field.symbol(name).replace(&field.fiat.prefix, &prefix));
            format!(
                "fiat!({}, {}, {}, {input}, {output}, {mul}, {square});\n",
                field.name, field.file, field.fiat.limbs
            )
        };
        self.cargo(
            &libraries,
            "fiat-crypto = \"=0.3.0\"\n",
            &fields.iter().map(line).join(""),
            "",
        )
    }

    fn arkworks(&self) -> Result<Vec<u8>> {
        let libraries: Vec<_> = PAIRING_FIELDS
            .iter()
            .map(|field| self.library(field, "x86-64,rust"))
            .try_collect()?;
        let peers = "ark-ff = { version = \"0.6\", features = [\"asm\"] }\nark-bn254 = \"0.6\"\nark-bls12-381 = \"0.6\"\n";
        let main = libraries
            .iter()
            .map(|(name, _)| format!("arkworks!({name}, ark_{name}::Fq);\n"))
            .join("");
        // Without these features arkworks does not use its assembly.
        self.cargo(&libraries, peers, &main, "-C target-feature=+bmi2,+adx")
    }

    fn go_run(
        &self,
        libraries: &[(String, PathBuf)],
        requires: &str,
        imports: &str,
        functions: &str,
        main: &str,
    ) -> Result<Vec<u8>> {
        let local = |(name, folder): &(String, PathBuf)| {
            format!(
                "require {name} v0.0.0\nreplace {name} => {:?}\n",
                folder.join("go")
            )
        };
        let module = format!(
            "module race\ngo 1.22\n{requires}{}",
            libraries.iter().map(local).join("")
        );
        let ours = libraries
            .iter()
            .map(|(name, _)| format!("import \"{name}\"\n"))
            .join("");
        let source = format!(
            "package main\nimport \"fmt\"\n{ours}{imports}{functions}func main() {{\n{main}}}\n"
        );
        let folder = self.folder.join("go");
        write(
            &folder,
            &[
                ("go.mod", &module),
                ("race.go", include_str!("../harness/race.go")),
                ("main.go", &source),
            ],
        )?;
        run(Command::new("go")
            .args(["run", "-mod=mod", "."])
            .current_dir(folder))
    }

    fn go(&self, fields: &[Field]) -> Result<Vec<u8>> {
        let libraries: Vec<_> = fields
            .iter()
            .map(|field| self.library(field.name, "go"))
            .try_collect()?;
        let (mut functions, mut main) = ("var _ = bits.Add64\n".to_owned(), String::new());
        for field in fields {
            let json: Vec<serde_json::Value> = serde_json::from_slice(&fs::read(&field.json)?)?;
            let ([mul, square], limbs) = (
                ["mul", "square"].map(|name| field.symbol(name)),
                field.fiat.limbs,
            );
            functions += &(fiat_go::function(&json, &mul, limbs)?
                + &fiat_go::function(&json, &square, limbs)?);
            main += &go_cells(
                field.name,
                &format!("[{limbs}]uint64"),
                &format!("{mul}(x, x, y)"),
                &format!("{square}(x, x)"),
            );
        }
        self.go_run(&libraries, "", "import \"math/bits\"\n", &functions, &main)
    }

    fn gnark(&self) -> Result<Vec<u8>> {
        let libraries: Vec<_> = PAIRING_FIELDS
            .iter()
            .map(|field| self.library(field, "x86-64,go"))
            .try_collect()?;
        let import = |(field, (name, _)): (&&str, &(String, PathBuf))| {
            format!("import gnark_{name} \"{GNARK}/ecc/{field}/fp\"\n")
        };
        let imports = PAIRING_FIELDS.iter().zip(&libraries).map(import).join("");
        let cells = |(name, _): &(String, PathBuf)| {
            go_cells(
                name,
                &format!("gnark_{name}.Element"),
                "x.Mul(x, y)",
                "x.Square(x)",
            )
        };
        self.go_run(
            &libraries,
            &format!("require {GNARK} v0.22.0\n"),
            &imports,
            "",
            &libraries.iter().map(cells).join(""),
        )
    }
}
