//! `limbsmith optimize` on Fiat Cryptography's JSON, against compilers on the same program.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::contender::{Recipe, bind};
use crate::heat::Heat;
use crate::suites::{Field, PRODUCTS, Race, header, summary};
use crate::{fiat, rivals};

/// A row for each field and cell. Each function has the whole of `--time`.
pub fn run(race: &Race, fields: &[Field]) -> Result<()> {
    header(&[
        "field",
        "cell",
        "limbsmith",
        "GCC",
        "Clang",
        "lead over GCC",
        "lead over Clang",
        "CryptOpt",
    ]);
    let mut leads = Vec::new();
    for (label, prime) in fields {
        let json = race.rivals.fiat_file(prime);
        let json = json.with_context(|| format!("{label} needs its JSON, from --fiat-json"))?;
        let compilers = race.rivals.fiat(prime)?;
        let mut heats = vec![(
            label.clone(),
            optimized(race, &json, &compilers[0])?,
            compilers,
        )];
        // CryptOpt's published code is that of another program, in four full words.
        if prime.name() == Some("curve25519") {
            let cryptopt = race.rivals.cryptopt()?;
            let json = json.with_file_name("curve25519_solinas_64.json");
            let ours = optimized(race, &json, &cryptopt)?;
            heats.push((format!("{label}, saturated"), ours, vec![cryptopt]));
        }
        for (label, ours, others) in heats {
            let heat = Heat::load(prime, &ours, others, &race.rivals.folder)?;
            for cell in PRODUCTS {
                let results = heat.run(cell)?;
                let time = |name| {
                    results
                        .others
                        .iter()
                        .find(|(recipe, _)| recipe.name == name)
                        .map(|other| other.1.cycles)
                };
                let times = [rivals::FIAT_GCC, rivals::FIAT_CLANG, rivals::CRYPTOPT].map(time);
                let [gcc, clang, cryptopt] =
                    times.map(|t| t.map_or(String::new(), |t| format!("{t:.1}")));
                let ours = results.ours.cycles;
                let over = [times[0], times[1]].map(|time| Some(time? / ours));
                let shown = over
                    .iter()
                    .map(|lead| lead.map_or(String::new(), |lead| format!("{lead:.2}")));
                println!(
                    "| {label} | {} | {ours:.1} | {gcc} | {clang} | {} | {cryptopt} |",
                    cell.title,
                    shown.format(" | ")
                );
                leads.extend(over[0].zip(over[1]));
            }
        }
    }
    let (gcc, clang): (Vec<_>, Vec<_>) = leads.iter().copied().unzip();
    let better = leads
        .iter()
        .map(|&(gcc, clang)| gcc.min(clang))
        .collect_vec();
    println!();
    for (name, leads) in [
        ("GCC", gcc),
        ("Clang", clang),
        ("the better compiler", better),
    ] {
        println!("Lead over {name}: {}.", summary(&leads));
    }
    println!();
    Ok(())
}

/// The file's multiplication and square, optimized unless this race already has them.
fn optimized(race: &Race, json: &Path, same_limbs: &Recipe) -> Result<Recipe> {
    let source = fiat::print(json)?;
    let carry = if source.unsaturated { "carry_" } else { "" };
    let mut recipe = Recipe {
        name: "limbsmith".into(),
        limbs: same_limbs.limbs.clone(),
        binding: String::new(),
        inputs: Vec::new(),
        rival: false,
    };
    for method in ["mul", "square"] {
        let symbol = format!("{}{carry}{method}", source.prefix);
        let folder = race.builder.folder.join(format!("{symbol}-{}", race.time));
        let assembly = folder.join(format!("{symbol}.S"));
        if !assembly.exists() {
            let mut optimize = Command::new(&race.builder.limbsmith);
            optimize
                .arg("optimize")
                .arg(json)
                .args(["--function", &symbol, "--time", &race.time]);
            peers::run(optimize.arg("-o").arg(&folder))?;
        }
        recipe.binding += &bind(&method.to_uppercase(), &symbol, "");
        recipe.inputs.push(assembly.into());
    }
    Ok(recipe)
}
