//! `limbsmith optimize` on libsecp256k1's C, against compilers on the same file.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use field::prime::Prime;
use itertools::Itertools;

use crate::contender::{Limbs, Recipe, bind};
use crate::heat::Heat;
use crate::suites::{PRODUCTS, Race, header, summary};

const GROUP_ORDER: &str = "2^256 - 0x14551231950b75fc4402da1732fc9bebf";
const METHODS: [&str; 2] = ["mul", "square"];

/// A row for each cell of the field and of the scalars. Each function has the whole of `--time`.
pub fn run(race: &Race) -> Result<()> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("c/secp256k1_products.c");
    let (root, prefix) = race.rivals.libsecp256k1_tree()?;
    let flags = [
        format!("-DSECP(x)={prefix}##x"),
        format!("-I{}", root.display()),
    ];
    let unsaturated = Limbs {
        weights: (0..5).map(|i| 52 * i).collect(),
        montgomery_bits: 0,
        canonical: false,
    };
    header(&[
        "function",
        "cell",
        "limbsmith",
        "GCC",
        "Clang",
        "lead over the better",
    ]);
    let mut leads = Vec::new();
    for (kind, modulus, limbs) in [
        ("field", "secp256k1", unsaturated),
        ("scalar", GROUP_ORDER, Limbs::words(4, false)),
    ] {
        let symbols = METHODS.map(|method| format!("{kind}_{method}"));
        let bindings = METHODS
            .iter()
            .zip(&symbols)
            .map(|(method, symbol)| bind(&method.to_uppercase(), symbol, ""));
        let assembly = symbols
            .iter()
            .map(|symbol| optimized(race, &source, symbol, &flags).map(Into::into));
        let ours = Recipe {
            name: "limbsmith".into(),
            limbs,
            binding: bindings.collect(),
            inputs: assembly.try_collect()?,
            rival: false,
        };
        let compiled = |compiler: &str| -> Result<Recipe> {
            let object = race.rivals.object(
                compiler,
                &source,
                &["-O3", "-march=native", &flags[0], &flags[1]],
            )?;
            Ok(Recipe {
                name: compiler.into(),
                inputs: vec![object],
                ..ours.clone()
            })
        };
        let others = vec![compiled("gcc")?, compiled(&race.rivals.clang)?];
        let heat = Heat::load(
            &modulus.parse::<Prime>()?,
            &ours,
            others,
            &race.rivals.folder,
        )?;
        for cell in PRODUCTS {
            let results = heat.run(cell)?;
            let (ours, [gcc, clang]) = (
                results.ours.cycles,
                [0, 1].map(|i| results.others[i].1.cycles),
            );
            let lead = gcc.min(clang) / ours;
            println!(
                "| {kind} | {} | {ours:.1} | {gcc:.1} | {clang:.1} | **{lead:.2}** |",
                cell.title
            );
            leads.push(lead);
        }
    }
    println!("\nLead over the better compiler: {}.\n", summary(&leads));
    Ok(())
}

/// A function's assembly, optimized unless this race already has it.
fn optimized(race: &Race, source: &Path, symbol: &str, flags: &[String]) -> Result<PathBuf> {
    let folder = race
        .builder
        .folder
        .join(format!("libsecp256k1-{}", race.time));
    let assembly = folder.join(format!("{symbol}.S"));
    if !assembly.exists() {
        let mut optimize = Command::new(&race.builder.limbsmith);
        optimize
            .arg("optimize")
            .arg(source)
            .args(["--function", symbol, "--time", &race.time]);
        peers::run(
            optimize
                .arg("-o")
                .arg(&folder)
                .arg("--")
                .args(flags)
                .env("CLANG", &race.rivals.clang),
        )?;
    }
    Ok(assembly)
}
