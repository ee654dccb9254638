//! Each file of the `fiat-crypto` crate records its command line. Given the same line, we must
//! declare the same functions with the same bounds, and one caller must get the same answers.

use std::path::{Path, PathBuf};

use ir::Sampler;
use itertools::Itertools;
use limbsmith_fiat::Function;
use rand::SeedableRng;
use serde_json::Value;

use crate::{attempt, run};

const SAMPLES: usize = 40;

/// A parameter's name, and the bound of each of its cells.
type Bounds<'a> = (&'a str, Vec<u64>);

fn sources() -> PathBuf {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let metadata: Value =
        serde_json::from_str(&run(here, "cargo metadata --format-version 1")).unwrap();
    let mut packages = metadata["packages"].as_array().unwrap().iter();
    let package = packages
        .find(|package| package["name"] == "fiat-crypto")
        .unwrap();
    Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("src")
}

/// Each function's declaration, and the bounds that the lines above it give to its parameters.
fn declarations(source: &str) -> Vec<(String, Vec<Bounds<'_>>)> {
    let (mut found, mut bounds) = (Vec::new(), Vec::new());
    for line in source.lines() {
        if let Some((name, ranges)) = line
            .strip_prefix("///   ")
            .and_then(|rest| rest.split_once(": ["))
        {
            let max =
                |text: &str| u64::from_str_radix(text.split(']').next().unwrap(), 16).unwrap();
            bounds.push((name, ranges.split("~> 0x").skip(1).map(max).collect()));
        } else if let Some(rest) = line.strip_prefix("pub const fn ") {
            found.push((rest.replace("mut out", "out"), std::mem::take(&mut bounds)));
        }
    }
    found
}

/// A call for each list of inputs. Each prints the outputs on one line.
fn calls(declaration: &str, function: &Function, samples: &[Vec<u64>]) -> String {
    let (name, parameters) = declaration.trim_end_matches(") {").split_once('(').unwrap();
    let (mut lets, mut arguments, mut prints, mut next) =
        (String::new(), Vec::new(), String::new(), 0);
    for (parameter, of) in parameters.split(", ").zip(&function.types) {
        let (name, declared) = parameter.split_once(": ").unwrap();
        let is_output = name.starts_with("out");
        let cell = |i| {
            if is_output {
                "0".to_owned()
            } else {
                format!("inputs[{}] as _", next + i)
            }
        };
        let cells = (0..of.max.len()).map(cell).join(", ");
        next += if is_output { 0 } else { of.max.len() };
        let bare = declared.trim_start_matches("&mut ").trim_start_matches('&');
        let (value, shown) = match (of.name, of.is_array) {
            (Some(_), _) => (format!("{bare}([{cells}])"), format!("{name}.0")),
            (None, true) => (format!("[{cells}]"), name.to_owned()),
            (None, false) => (cells, format!("[{name}]")),
        };
        lets += &format!("let mut {name}: {bare} = {value};\n");
        arguments.push(format!(
            "{}{name}",
            &declared[..declared.len() - bare.len()]
        ));
        if is_output {
            prints += &format!("for x in {shown} {{ print!(\"{{x}} \"); }}\n");
        }
    }
    let (count, arguments) = (samples[0].len(), arguments.join(", "));
    format!(
        "let samples: [[u64; {count}]; {SAMPLES}] = {samples:?};\nfor inputs in samples {{\n{lets}{name}({arguments});\n{prints}println!(); }}\n"
    )
}

fn compare(path: &Path) {
    let theirs = std::fs::read_to_string(path).unwrap();
    let line = theirs
        .split_once("ExtractionOCaml/")
        .unwrap()
        .1
        .lines()
        .next()
        .unwrap()
        .replacen('\'', "", 1);
    let (proved, ours) = attempt(&line).unwrap_or_else(|error| panic!("{line}: {error}"));
    let functions = &proved.module().functions;
    let declared = declarations(&ours)
        .into_iter()
        .map(|(declaration, _)| declaration)
        .collect_vec();
    for (of, _) in &proved.module().types {
        let bounds = of
            .max
            .iter()
            .map(|max| format!("[0x0 ~> {max:#x}]"))
            .join(", ");
        assert!(
            theirs.contains(&format!("Bounds: [{bounds}]")),
            "{line}: {of:?}"
        );
    }

    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(6);
    let (mut caller, mut cases) = (String::new(), Vec::new());
    for (declaration, bounds) in declarations(&theirs) {
        let index = declared.iter().position(|ours| *ours == declaration);
        let function = &functions[index.unwrap_or_else(|| panic!("{line}: no {declaration}"))];
        let parameters = function
            .contract
            .signature
            .parameters
            .iter()
            .zip(&function.types);
        for (parameter, of) in parameters {
            let theirs = bounds.iter().find(|(name, _)| *name == parameter.name);
            assert!(
                theirs.is_none_or(|(_, max)| *max == of.max),
                "{declaration}: {}",
                parameter.name
            );
        }
        let sampler = Sampler::new(&function.contract);
        let samples = (0..SAMPLES)
            .map(|_| sampler.sample(&mut rng).unwrap())
            .collect_vec();
        caller += &calls(&declaration, function, &samples);
        cases.extend(samples.into_iter().map(|inputs| (function, inputs)));
    }

    let folder = tempfile::tempdir().unwrap();
    let main = format!(
        "#![forbid(unsafe_code)]\n#![allow(unused)]\nmod theirs; mod ours;\n\
         macro_rules! caller {{ ($module:ident) => {{{{ use $module::*; {caller} }}}} }}\n\
         fn main() {{ caller!(theirs); caller!(ours); }}"
    );
    for (name, text) in [
        ("theirs.rs", &theirs),
        ("ours.rs", &ours),
        ("main.rs", &main),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let output = run(folder.path(), "rustc --edition 2021 main.rs; ./main");
    let outputs = output.lines().map(|line| {
        line.split_whitespace()
            .map(|x| x.parse::<u64>().unwrap())
            .collect_vec()
    });
    let outputs = outputs.collect_vec();
    assert_eq!(outputs.len(), 2 * cases.len());
    for (((function, inputs), theirs), ours) in
        cases.iter().zip(&outputs).zip(&outputs[cases.len()..])
    {
        let context = format!("{line}: {} of {inputs:?}", function.name);
        assert_eq!(*ours, function.program.run(inputs), "{context}");
        assert!(function.contract.ensures.holds(inputs, theirs), "{context}");
        // Elsewhere the contract leaves a choice of limbs, and the same value is enough.
        let has_choice = function.name.starts_with("carry")
            || proved.module().types.is_empty() && !function.is_primitive;
        assert!(has_choice || ours == theirs, "{context}");
    }
}

#[test]
fn one_file_of_each_generator_agrees() {
    let sources = sources();
    for name in [
        "curve25519_32",
        "poly1305_64",
        "p256_64",
        "secp256k1_dettman_64",
        "curve25519_solinas_64",
    ] {
        compare(&sources.join(format!("{name}.rs")));
    }
}

#[test]
#[ignore = "compiles the whole crate"]
fn every_file_agrees() {
    let paths = std::fs::read_dir(sources())
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .filter(|path| !path.ends_with("lib.rs"))
        .sorted()
        .for_each(|path| compare(&path));
}
