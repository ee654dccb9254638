//! The peers of each field, built from their own sources.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use dashu_int::{UBig, fast_div::ConstDivisor};
use field::prime::Prime;
use itertools::Itertools;
use peers::Sources;

use crate::contender::{Limbs, Recipe, bind};
use crate::fiat;

/// Where peers come from and where their objects go.
pub struct Rivals {
    pub sources: Sources,
    pub folder: PathBuf,
    pub fiat_json: Option<PathBuf>,
    pub clang: String,
}

fn recipe(name: &str, limbs: Limbs, binding: String, inputs: Vec<OsString>) -> Recipe {
    Recipe {
        name: name.into(),
        limbs,
        binding,
        inputs,
        rival: true,
    }
}

fn words(prime: &Prime) -> usize {
    prime.bits().div_ceil(64)
}

fn c_array(name: &str, value: &UBig) -> String {
    let words = value.as_words().iter().map(|word| format!("{word:#x}"));
    format!(
        "static const uint64_t {name}[16] = {{{}}};\n",
        words.format(", ")
    )
}

impl Rivals {
    /// The hand-written and published libraries that have this field.
    pub fn libraries(&self, prime: &Prime) -> Result<Vec<Recipe>> {
        let mut recipes = match prime.name() {
            Some("curve25519") => self.s2n(prime, "curve25519", "p25519", "", "inv")?,
            Some(name @ ("p256" | "p384")) => self.s2n(prime, name, name, "mont", "montinv")?,
            Some("p521") => self.s2n(prime, "p521", "p521", "", "inv")?,
            Some("secp256k1") => self.s2n(prime, "secp256k1", "p256k1", "", "")?,
            _ if matches!(words(prime), 4 | 6) => vec![self.blst(prime)?],
            _ => Vec::new(),
        };
        match prime.name() {
            Some("curve25519") => recipes.push(self.cryptopt()?),
            Some("secp256k1") => recipes.push(self.libsecp256k1()?),
            Some(name @ ("bn254" | "bls12-381")) => recipes.push(self.arkworks(prime, name)?),
            _ => {}
        }
        Ok(recipes)
    }

    /// Compiles a file, unless an earlier race has.
    pub fn object(&self, compiler: &str, source: &Path, flags: &[&str]) -> Result<OsString> {
        let stem = source.file_stem().context("a source has a name")?.display();
        let tag = Path::new(compiler)
            .file_name()
            .unwrap_or_default()
            .display();
        let object = self.folder.join(format!("{stem}-{tag}.o"));
        if !object.exists() {
            let mut command = Command::new(compiler);
            command
                .args(["-c", "-fPIC", "-fvisibility=hidden"])
                .args(flags);
            peers::run(command.arg(source).arg("-o").arg(&object))?;
        }
        Ok(object.into())
    }

    pub fn s2n_object(&self, folder: &str, symbol: &str) -> Result<OsString> {
        let root = self.sources.of("aws-lc-sys")?.join("aws-lc");
        let s2n = root.join("third_party/s2n-bignum/s2n-bignum-imported");
        let includes =
            [s2n.join("include"), root.join("include")].map(|path| format!("-I{}", path.display()));
        let source = s2n.join(format!("x86_att/{folder}/{symbol}.S"));
        self.object("gcc", &source, &[&includes[0], &includes[1]])
    }

    pub fn blst_objects(&self) -> Result<Vec<OsString>> {
        let root = self.sources.of("blst")?.join("blst");
        let flags = ["-O2", "-D__ADX__", "-mno-avx", "-fno-builtin"];
        let object = |file| self.object("gcc", &root.join(file), &flags);
        ["build/assembly.S", "src/server.c"]
            .into_iter()
            .map(object)
            .collect()
    }

    fn s2n(
        &self,
        prime: &Prime,
        folder: &str,
        tag: &str,
        form: &str,
        inv: &str,
    ) -> Result<Vec<Recipe>> {
        let build = |alt: &str| {
            let mut functions = vec![
                ("MUL", format!("bignum_{form}mul_{tag}{alt}")),
                ("SQUARE", format!("bignum_{form}sqr_{tag}{alt}")),
                ("ADD", format!("bignum_add_{tag}")),
                ("SUB", format!("bignum_sub_{tag}")),
            ];
            if alt.is_empty() && !inv.is_empty() {
                functions.push(("INV", format!("bignum_{inv}_{tag}")));
            }
            let (mut binding, mut objects) = (String::new(), Vec::new());
            for (name, symbol) in functions {
                objects.push(self.s2n_object(folder, &symbol)?);
                binding += &bind(name, &symbol, "");
            }
            let limbs = Limbs::words(words(prime), form == "mont");
            Ok(recipe(&format!("s2n-bignum{alt}"), limbs, binding, objects))
        };
        ["", "_alt"].into_iter().map(build).collect()
    }

    /// blst's generic routines, which take the modulus as an argument.
    fn blst(&self, prime: &Prime) -> Result<Recipe> {
        let (p, bits) = (prime.value(), 64 * words(prime));
        let word = ConstDivisor::new(UBig::ONE << 64);
        let n0 = -word.reduce(p.clone()).inv().context("p is odd")?;
        let extra = format!(", P, {:#x}ull", n0.residue());
        let shape = if bits == 256 { "sparse_256" } else { "384" };
        let mut binding = c_array("P", p)
            + &bind("MUL", &format!("mulx_mont_{shape}"), &extra)
            + &bind("SQUARE", &format!("sqrx_mont_{shape}"), &extra)
            + &bind("ADD", &format!("add_mod_{bits}"), ", P")
            + &bind("SUB", &format!("sub_mod_{bits}"), ", P");
        if prime.name() == Some("bls12-381") {
            binding += &bind("INV", "blst_fp_inverse", "");
            binding += &bind("SQRT", "blst_fp_sqrt", "");
            binding += &bind("LEGENDRE", "blst_fp_is_square", "");
        } else if bits == 256 {
            // The three calls that blst makes for its own scalar field.
            binding += &c_array("ALIGNED", &(p << (bits - prime.bits())));
            binding += &c_array("RR", &((UBig::ONE << (2 * bits)) % p));
            binding += &format!(
                "void ct_inverse_mod_256(), redcx_mont_256();\n\
                 #define INV(r, a) (ct_inverse_mod_256(E(13), a, P, ALIGNED), \
                 redcx_mont_256(r, E(13){extra}), MUL(r, RR, r))\n"
            );
        }
        let objects = self.blst_objects()?;
        Ok(recipe(
            "blst",
            Limbs::words(bits / 64, true),
            binding,
            objects,
        ))
    }

    /// CryptOpt's curve25519 code, as ring ships it.
    pub fn cryptopt(&self) -> Result<Recipe> {
        let root = self.sources.of("ring")?;
        let includes =
            ["include", "pregenerated"].map(|path| format!("-I{}", root.join(path).display()));
        let (mut binding, mut objects) = (String::new(), Vec::new());
        for (name, file) in [("MUL", "mul"), ("SQUARE", "square")] {
            let symbol = format!("fiat_curve25519_adx_{file}");
            let source = root.join(format!("third_party/fiat/asm/{symbol}.S"));
            // ring renames its symbols by macro, unless that header is taken as read.
            let unprefixed = "-Dring_core_generated_PREFIX_SYMBOLS_ASM_H";
            objects.push(self.object("gcc", &source, &[&includes[0], &includes[1], unprefixed])?);
            binding += &bind(name, &symbol, "");
        }
        let limbs = Limbs {
            canonical: false,
            ..Limbs::words(4, false)
        };
        Ok(recipe(CRYPTOPT, limbs, binding, objects))
    }

    /// libsecp256k1's folder, and the prefix that this version of the crate gives its names.
    pub fn libsecp256k1_tree(&self) -> Result<(PathBuf, String)> {
        let root = self.sources.of("secp256k1-sys")?.join("depend/secp256k1");
        let header = fs::read_to_string(root.join("src/field.h"))?;
        let names = header.split(|c: char| !c.is_alphanumeric() && c != '_');
        let prefix = names.filter_map(|name| name.strip_suffix("fe_mul")).next();
        let prefix = prefix.context("libsecp256k1 has a multiplication")?;
        Ok((root, prefix.into()))
    }

    fn libsecp256k1(&self) -> Result<Recipe> {
        let (root, prefix) = self.libsecp256k1_tree()?;
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("c/secp256k1.c");
        let (name, include) = (
            format!("-DFE(x)={prefix}fe##x"),
            format!("-I{}", root.display()),
        );
        let object = self.object("gcc", &source, &["-O2", "-march=native", &name, &include])?;
        let functions = [
            "mul", "square", "add", "sub", "lazy_add", "lazy_sub", "inv", "sqrt",
        ];
        let binding = functions.map(|f| bind(&f.to_uppercase(), &format!("secp_{f}"), ""));
        let limbs = Limbs {
            weights: (0..5).map(|i| 52 * i).collect(),
            montgomery_bits: 0,
            canonical: false,
        };
        Ok(recipe(
            "libsecp256k1",
            limbs,
            binding.concat(),
            vec![object],
        ))
    }

    fn arkworks(&self, prime: &Prime, name: &str) -> Result<Recipe> {
        let target = self.sources.target()?.join("race/arkworks");
        let mut cargo = peers::cargo();
        cargo
            .args([
                "build",
                "--release",
                "--package",
                "arkworks",
                "--target-dir",
            ])
            .arg(&target);
        // Its assembly is compiled in only for a processor that is known to have ADX.
        peers::run(cargo.env("RUSTFLAGS", "-C target-cpu=native"))?;
        let prefix = format!("ark_{}", name.replace('-', "_"));
        let functions = ["mul", "square", "add", "sub"];
        let binding = functions.map(|f| bind(&f.to_uppercase(), &format!("{prefix}_{f}"), ""));
        let inputs = vec![target.join("release/libarkworks.a").into()];
        Ok(recipe(
            "arkworks",
            Limbs::words(words(prime), true),
            binding.concat(),
            inputs,
        ))
    }

    /// Fiat Cryptography's JSON for the field, if it is at hand.
    pub fn fiat_file(&self, prime: &Prime) -> Option<PathBuf> {
        let stem = match prime.name()? {
            "p448" => "p448_solinas",
            "secp256k1" => "secp256k1_montgomery",
            name @ ("curve25519" | "p224" | "p256" | "p384" | "p434" | "p521" | "poly1305") => name,
            _ => return None,
        };
        Some(self.fiat_json.as_ref()?.join(format!("{stem}_64.json")))
    }

    /// Fiat Cryptography's C under GCC, then under Clang, if its JSON for the field is at hand.
    pub fn fiat(&self, prime: &Prime) -> Result<Vec<Recipe>> {
        let Some(json) = self.fiat_file(prime) else {
            return Ok(Vec::new());
        };
        let source = fiat::print(&json)?;
        let (prefix, count) = (&source.prefix, source.limbs);
        let mut text = source.text.clone();
        let mut functions = vec![
            ("MUL", "mul"),
            ("SQUARE", "square"),
            ("ADD", "add"),
            ("SUB", "sub"),
        ];
        let mut limbs = Limbs::words(count, true);
        let mut carry = "";
        if source.unsaturated {
            for op in ["add", "sub"] {
                text += &format!(
                    "__attribute__((flatten)) void {prefix}carry_{op}(u64 *r, const u64 *a, const u64 *b) \
                     {{ u64 t[{count}]; {prefix}{op}(t, a, b); {prefix}carry(r, t); }}\n"
                );
            }
            carry = "carry_";
            functions.extend([("LAZY_ADD", "add"), ("LAZY_SUB", "sub")]);
            let weights = (0..count).map(|i| (prime.bits() * i).div_ceil(count) as u32);
            limbs = Limbs {
                weights: weights.collect(),
                montgomery_bits: 0,
                canonical: false,
            };
        }
        let bind_one = |&(name, function): &(&str, &str)| {
            let carry = if name.starts_with("LAZY") { "" } else { carry };
            bind(name, &format!("{prefix}{carry}{function}"), "")
        };
        let binding: String = functions.iter().map(bind_one).collect();
        let file = self.folder.join(format!("{prefix}all.c"));
        fs::write(&file, text)?;
        let build = |(name, compiler)| {
            let object = self.object(compiler, &file, &["-O3", "-march=native"])?;
            Ok(recipe(name, limbs.clone(), binding.clone(), vec![object]))
        };
        [(FIAT_GCC, "gcc"), (FIAT_CLANG, self.clang.as_str())]
            .into_iter()
            .map(build)
            .collect()
    }
}

pub const CRYPTOPT: &str = "CryptOpt";
pub const FIAT_GCC: &str = "Fiat, GCC";
pub const FIAT_CLANG: &str = "Fiat, Clang";

/// GMP's inversions, for scale: one is general-purpose, and the other is not constant-time.
pub fn gmp(prime: &Prime) -> [Recipe; 2] {
    let (bits, count) = (prime.bits(), words(prime));
    let functions = include_str!("../c/gmp_inverses.h");
    let shared = format!(
        "#define BITS {bits}\n#define N {count}\n{}{functions}",
        c_array("P", prime.value())
    );
    [
        ("mpn_sec_invert", "gmp_secret"),
        ("mpz_invert", "gmp_variable"),
    ]
    .map(|(name, function)| {
        let binding = format!("{shared}#define INV {function}\n");
        let inputs = vec!["-lgmp".into()];
        Recipe {
            rival: false,
            ..recipe(name, Limbs::words(count, false), binding, inputs)
        }
    })
}
