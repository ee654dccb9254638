//! The routines, each with the contract that its authors give it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clap::ValueEnum;
use field::prime::Prime;
use ir::Contract;
use itertools::{Itertools, iproduct};
use serde_json::{Value, json};
use verify::contract::{ContractFile, Layout, Operation};
use x86::{Binary, Function};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Group {
    S2n,
    Blst,
    Cryptopt,
    /// Our portable C, as GCC and Clang compile it
    C,
}

pub struct Routine {
    /// Its row of the table.
    pub set: String,
    pub name: String,
    /// The size of its prime.
    pub bits: usize,
    pub function: Function,
    pub contract: Contract,
}

pub fn collect(groups: &[Group], fields: &[String], more: Option<&Path>) -> Result<Vec<Routine>> {
    let sources = peers::Sources::fetch()?;
    let scratch = tempfile::tempdir()?;
    let mut routines = Vec::new();
    for group in if groups.is_empty() {
        Group::value_variants()
    } else {
        groups
    } {
        routines.extend(match group {
            Group::S2n => s2n_bignum(&sources.of("aws-lc-sys")?, scratch.path())?,
            Group::Blst => blst(&sources.of("blst")?)?,
            Group::Cryptopt => cryptopt(&sources.of("ring")?, more)?,
            Group::C => compiled(fields, scratch.path())?,
        });
    }
    routines.sort_by(|a, b| a.set.cmp(&b.set));
    Ok(routines)
}

/// Libraries may put a prefix on their symbols.
fn load(
    set: &str,
    file: &Path,
    includes: &[PathBuf],
    symbol: &str,
    prime: &Prime,
    contract: Contract,
) -> Result<Routine> {
    let arguments = includes
        .iter()
        .flat_map(|folder| [OsString::from("-I"), folder.into()]);
    let bytes = x86::read_or_assemble(file, &arguments.collect_vec())?;
    let binary = Binary::parse(&bytes)?;
    let full = binary
        .function_names()
        .filter(|name| name.ends_with(symbol))
        .min_by_key(String::len);
    let function = binary.function(full.as_deref().unwrap_or(symbol))?;
    Ok(Routine {
        set: set.into(),
        name: symbol.into(),
        bits: prime.bits(),
        function,
        contract,
    })
}

fn resolved(file: &ContractFile) -> Result<Contract> {
    Ok(file.resolve()?.contract().clone())
}

fn s2n_bignum(package: &Path, scratch: &Path) -> Result<Vec<Routine>> {
    const MAIN: &str = "s2n-bignum: mul, square, add, sub";
    const OTHER: &str = "s2n-bignum: neg, double, halve, conversions";
    let root = package.join("aws-lc/third_party/s2n-bignum/s2n-bignum-imported");
    fs::create_dir_all(scratch.join("openssl"))?;
    fs::write(scratch.join("openssl/boringssl_prefix_symbols_asm.h"), "")?;
    let includes = [root.join("include"), scratch.into()];
    let fields = [
        ("curve25519", "p25519", "curve25519"),
        ("p256", "p256", "p256"),
        ("secp256k1", "p256k1", "secp256k1"),
        ("p384", "p384", "p384"),
        ("p521", "p521", "p521"),
        ("sm2", "sm2", "2^256 - 2^224 - 2^96 + 2^64 - 1"),
    ];
    let operations = [
        (MAIN, "montmul", Layout::Montgomery, Operation::Mul),
        (MAIN, "montsqr", Layout::Montgomery, Operation::Square),
        (MAIN, "mul", Layout::Canonical, Operation::Mul),
        (MAIN, "sqr", Layout::Canonical, Operation::Square),
        (MAIN, "add", Layout::Canonical, Operation::Add),
        (MAIN, "sub", Layout::Canonical, Operation::Sub),
        (OTHER, "neg", Layout::Canonical, Operation::Neg),
        (OTHER, "double", Layout::Canonical, Operation::Double),
        (OTHER, "half", Layout::Canonical, Operation::Halve),
        (OTHER, "tomont", Layout::Montgomery, Operation::ToMontgomery),
        (
            OTHER,
            "demont",
            Layout::Montgomery,
            Operation::FromMontgomery,
        ),
    ];
    let mut routines = Vec::new();
    for ((folder, suffix, field), (set, stem, layout, operation), variant) in
        iproduct!(fields, operations, ["", "_alt"])
    {
        let symbol = format!("bignum_{stem}_{suffix}{variant}");
        let (file, prime) = (
            root.join(format!("x86_att/{folder}/{symbol}.S")),
            field.parse()?,
        );
        if file.exists() {
            let contract = resolved(&ContractFile::of_operation(
                &prime, layout, operation, None,
            )?)?;
            routines.push(load(set, &file, &includes, &symbol, &prime, contract)?);
        }
    }
    Ok(routines)
}

/// blst passes the modulus, and to a product also n0, after the usual arguments.
fn blst(package: &Path) -> Result<Vec<Routine>> {
    let mut routines = Vec::new();
    for (bits, field, kind) in [(256, "bls12-381-scalar", "sparse_"), (384, "bls12-381", "")] {
        let prime = field.parse()?;
        for (file, stem, operation) in [
            ("add_mod", "add_mod_".to_owned(), Operation::Add),
            ("add_mod", "sub_mod_".to_owned(), Operation::Sub),
            ("mulq_mont", format!("mul_mont_{kind}"), Operation::Mul),
            ("mulq_mont", format!("sqr_mont_{kind}"), Operation::Square),
            ("mulx_mont", format!("mulx_mont_{kind}"), Operation::Mul),
            ("mulx_mont", format!("sqrx_mont_{kind}"), Operation::Square),
        ] {
            let mut text: Value = json!(ContractFile::of_operation(
                &prime,
                Layout::Montgomery,
                operation,
                None
            )?);
            let parameters = text["parameters"].as_array_mut().context("no parameters")?;
            parameters.push(json!({ "name": "p", "limbs": bits / 64, "value": "p" }));
            parameters.extend(
                (file != "add_mod").then(|| json!({ "name": "n0", "value": "inverse(-p, 2^64)" })),
            );
            let contract = resolved(&ContractFile::parse(&text.to_string())?)?;
            let file = package.join(format!("blst/build/elf/{file}_{bits}-x86_64.s"));
            routines.push(load(
                "blst",
                &file,
                &[],
                &format!("{stem}{bits}"),
                &prime,
                contract,
            )?);
        }
    }
    Ok(routines)
}

fn cryptopt(ring: &Path, more: Option<&Path>) -> Result<Vec<Routine>> {
    let includes = ["include", "pregenerated"].map(|folder| ring.join(folder));
    let in_ring = ["fiat_curve25519_adx_mul", "fiat_curve25519_adx_square"];
    let mut files = in_ring
        .map(|symbol| {
            (
                symbol.to_owned(),
                ring.join(format!("third_party/fiat/asm/{symbol}.S")),
            )
        })
        .to_vec();
    for folder in more
        .map(entries)
        .transpose()?
        .into_iter()
        .flatten()
        .filter(|path| path.is_dir())
    {
        let symbol = folder
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let sources = entries(&folder)?
            .into_iter()
            .filter(|file| file.extension().is_some_and(|end| end == "asm"));
        files.extend(sources.map(|file| (symbol.clone(), file)));
    }
    let routine = |(symbol, file): &(String, PathBuf)| {
        let (stem, method) = symbol
            .trim_start_matches("fiat_")
            .rsplit_once('_')
            .context("no method in the name")?;
        let (field, layout) = match stem.split_once('_') {
            _ if stem == "bls12_381_p" => ("bls12-381", Layout::Montgomery),
            _ if stem == "bls12_381_q" => ("bls12-381-scalar", Layout::Montgomery),
            Some((field, "carry" | "solinas_carry")) => (field, Layout::Solinas),
            Some((field, "adx" | "solinas")) => (field, Layout::Saturated),
            Some((field, "dettman")) => (field, Layout::Dettman),
            Some((field, _)) => (field, Layout::Montgomery),
            None => (stem, Layout::Montgomery),
        };
        let (prime, operation) = (
            field.parse()?,
            if method == "mul" {
                Operation::Mul
            } else {
                Operation::Square
            },
        );
        let mut contract = ContractFile::of_operation(&prime, layout, operation, None)?;
        // CryptOpt keeps code safe in place only on request, as ring's was made.
        if !in_ring.contains(&symbol.as_str()) {
            contract.forbid_aliasing();
        }
        load(
            "CryptOpt",
            file,
            &includes,
            symbol,
            &prime,
            resolved(&contract)?,
        )
    };
    files.iter().map(routine).collect()
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths: Vec<_> = fs::read_dir(folder)?
        .map_ok(|entry| entry.path())
        .try_collect()?;
    paths.sort();
    Ok(paths)
}

fn compiled(fields: &[String], scratch: &Path) -> Result<Vec<Routine>> {
    use ir::Operation::{Add, Mul, Neg, Square, Sub};
    let operations = [Mul, Square, Add, Sub, Neg];
    let options = library::Options {
        name: Some("f".into()),
        ops: operations
            .iter()
            .map(|operation| operation.name().into())
            .collect(),
        emit: vec![library::Language::C],
        ..library::Options::default()
    };
    let versioned = (14..30).rev().map(|version| format!("clang-{version}"));
    let mut clangs = std::env::var("CLANG")
        .into_iter()
        .chain(["clang".into()])
        .chain(versioned);
    let clang = clangs
        .find(|name| Command::new(name).arg("--version").output().is_ok())
        .context("no Clang")?;
    let mut routines = Vec::new();
    for (index, field) in fields.iter().enumerate() {
        let (folder, prime) = (scratch.join(index.to_string()), field.parse()?);
        let manifest = library::build(
            field,
            &options,
            &library::Search::none(),
            Some(&folder),
            &library::Silent,
        )?;
        for (label, compiler) in [("GCC", "gcc"), ("Clang", &clang)] {
            peers::run(
                Command::new(compiler)
                    .args(["-O2", "-c", "f.c"])
                    .current_dir(&folder),
            )?;
            for operation in operations {
                let (set, symbol) = (
                    format!("Our C under {label} -O2"),
                    manifest.symbol(operation.name()),
                );
                let routine = load(
                    &set,
                    &folder.join("f.o"),
                    &[],
                    &symbol,
                    &prime,
                    manifest.contract(operation),
                )?;
                routines.push(Routine {
                    name: format!("{field} {} under {label}", operation.name()),
                    ..routine
                });
            }
        }
    }
    Ok(routines)
}
