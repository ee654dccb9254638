//! Builds our libraries with the `limbsmith` command, as a user does.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use dashu_int::UBig;
use ir::Representation;
use ir::driver::{Link, Plan};
use serde_json::Value;

use crate::contender::{
    Cell, Limbs, MUL_APART, MUL_CHAIN, Recipe, SQUARE_APART, SQUARE_CHAIN, bind,
};

/// The command, and where its libraries go.
pub struct Builder {
    pub limbsmith: PathBuf,
    pub folder: PathBuf,
}

/// A generated library.
pub struct Library {
    pub recipe: Recipe,
    manifest: Value,
}

impl Builder {
    /// The library of a field after `time` of search, built unless this race already has it.
    pub fn library(&self, field: &str, tag: &str, time: &str) -> Result<Library> {
        let folder = self.folder.join(format!("{tag}-{time}"));
        let manifest = folder.join("limbsmith.json");
        if !manifest.exists() {
            let mut build = Command::new(&self.limbsmith);
            build
                .args(["build", field, "--name", "f", "-o"])
                .arg(&folder);
            build.args(if time == "0" {
                ["--evals", "0"]
            } else {
                ["--time", time]
            });
            ensure!(
                build.stdout(Stdio::null()).status()?.success(),
                "cannot build {field}"
            );
        }
        let manifest: Value = serde_json::from_slice(&fs::read(manifest)?)?;
        let representation = manifest["layout"]["representation"].clone();
        let representation: Representation = serde_json::from_value(representation)?;
        let functions = manifest["functions"].as_array().context("no functions")?;
        let drivers = manifest["drivers"].as_array().into_iter().flatten();
        let names = functions
            .iter()
            .chain(drivers)
            .filter_map(|function| function["name"].as_str());
        let raced = ["mul", "square", "add", "sub", "inv", "sqrt", "legendre"];
        let raced = names.filter(|name| raced.contains(name));
        let recipe = Recipe {
            name: "limbsmith".into(),
            limbs: Limbs {
                canonical: &representation.value_max + UBig::ONE == representation.modulus,
                weights: representation.weights,
                montgomery_bits: representation.montgomery_bits,
            },
            binding: raced
                .map(|name| bind(&name.to_uppercase(), &format!("f_{name}"), ""))
                .collect(),
            inputs: vec![folder.join("f.c").into(), folder.join("f.S").into()],
            rival: false,
        };
        Ok(Library { recipe, manifest })
    }
}

impl Library {
    /// Fermat's inversion over this library's products, by the chain that a build would use.
    pub fn fermat(&self, p: &UBig) -> Recipe {
        let Plan::Fermat { slots, chain } = field::drivers::fermat(p) else {
            unreachable!("it is a power")
        };
        let slot = |slot| match slot {
            1 => "a".to_owned(),
            _ => format!("t[{slot}]"),
        };
        let bytes = 8 * self.recipe.limbs.weights.len();
        let statement = |link: Link| match link {
            Link::Copied(r, a) => format!("__builtin_memcpy(t[{r}], {}, {bytes});\n", slot(a)),
            Link::Multiplied(r, a, b) => format!("f_mul(t[{r}], {}, {});\n", slot(a), slot(b)),
            Link::Squared(r, a) => format!("f_square(t[{r}], {});\n", slot(a)),
            Link::SquaredAgain(r, n) => {
                format!("for (int i = 0; i < {n}; i++) f_square(t[{r}], t[{r}]);\n")
            }
        };
        let body = String::from_iter(chain.into_iter().map(statement));
        Recipe {
            name: "our Fermat".into(),
            binding: format!(
                "void f_mul(), f_square();\n#define INV fermat\n\
                 static void fermat(void *r, const void *a) {{\n\
                 char t[{slots}][{bytes}] __attribute__((aligned(64)));\n{body}__builtin_memcpy(r, t[2], {bytes});\n}}\n"
            ),
            ..self.recipe.clone()
        }
    }

    /// The estimated fewest cycles in which this processor could run the cell's instructions, and
    /// what sets that limit.
    pub fn limit(&self, cell: Cell) -> Option<(f64, &'static str)> {
        let (name, chained) = match cell {
            MUL_CHAIN => ("mul", true),
            MUL_APART => ("mul", false),
            SQUARE_CHAIN => ("square", true),
            SQUARE_APART => ("square", false),
            _ => return None,
        };
        let mut functions = self.manifest["functions"].as_array()?.iter();
        let function = functions.find(|function| function["name"] == name)?;
        let limits = &function["assembly"][0]["search"]["limits"];
        let kinds = ["multiplier", "issue", "critical_path"];
        let kinds = kinds.into_iter().take(if chained { 3 } else { 2 });
        let limits = kinds.filter_map(|kind| Some((limits[kind].as_f64()?, kind)));
        limits.max_by(|a, b| a.0.total_cmp(&b.0))
    }
}
