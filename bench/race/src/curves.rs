//! The formulas of `examples/curves`: each against calls to the same library, and whole operations
//! against hand-written ones.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use field::prime::Prime;
use ir::formula::{Circuit, Kind};
use itertools::Itertools;

use crate::calls;
use crate::contender::{Cell, Limbs, Recipe, bind, cell};
use crate::heat::Heat;
use crate::suites::{Race, cycles, header, summary};

/// Each library of the examples, and its file of formulas.
const LIBRARIES: [(&str, &str); 7] = [
    ("curve25519", "x25519"),
    ("p256", "p256"),
    ("secp256k1", "secp256k1"),
    ("bls12_381", "fp2"),
    ("bn254", "fp2"),
    ("bn254_scalar", "poseidon"),
    ("poly1305", "poly1305"),
];

const X25519: Cell = cell("cell_x25519", "X25519", 1);
const ECDH: Cell = cell("cell_ecdh", "ECDH", 1);
const POINTS: [Cell; 3] = [
    cell("cell_point_double", "doubling", 2),
    cell("cell_point_add", "addition", 2),
    cell("cell_point_add_mixed", "mixed addition", 2),
];
const FP2: [Cell; 2] = [
    cell("cell_fp2_mul", "F_p² product", 2),
    cell("cell_fp2_square", "F_p² square", 2),
];

fn examples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/curves")
}

/// The operands are any words, which suits code that runs in constant time.
fn recipe(name: &str, binding: String, inputs: Vec<OsString>) -> Recipe {
    Recipe {
        name: name.into(),
        limbs: Limbs::words(16, false),
        binding: binding + include_str!("../c/curves.h"),
        inputs,
        rival: true,
    }
}

impl Race {
    fn libraries(&self) -> impl Iterator<Item = Result<(&str, &str, Prime)>> {
        let label = |name: &str| name.replace('_', "-");
        let is_wanted = move |name| self.fields.is_empty() || self.fields.contains(&label(name));
        (LIBRARIES
            .into_iter()
            .filter(move |&(name, _)| is_wanted(name)))
        .map(move |(name, file)| Ok((name, file, label(name).parse()?)))
    }

    /// Builds one of the examples' libraries. Returns the line that includes it, and what links it.
    fn example(&self, name: &str) -> Result<(String, Vec<OsString>)> {
        let folder = self.builder.folder.join(format!("curves-{}", self.time));
        let file = |extension| folder.join(format!("{name}/{name}.{extension}"));
        let search = match self.time.as_str() {
            "0" => "--evals 0".into(),
            time => format!("--time {time}"),
        };
        let mut make = Command::new("make");
        make.current_dir(examples()).arg(file("h"));
        make.env("LIMBSMITH", &self.builder.limbsmith);
        peers::run(make.env("OUT", &folder).env("SEARCH", search))?;
        let inputs = ["-I".into(), folder.clone(), file("c"), file("S")];
        let include = format!("#include \"{name}/{name}.h\"\n");
        Ok((include, inputs.map(OsString::from).into()))
    }

    pub fn fused_against_calls(&self) -> Result<()> {
        header(&["field", "formula", "fused", "calls", "lead", "noise"]);
        let mut leads = Vec::new();
        for library in self.libraries() {
            let (name, file, prime) = library?;
            let (include, inputs) = self.example(name)?;
            let text = fs::read_to_string(examples().join(format!("{file}.formulas")))?;
            let (mut fused, mut called, mut cells) = (include.clone(), include, Vec::new());
            for formula in field::formulas::read(&text)? {
                let (title, circuit) = (&*formula.name.clone().leak(), formula.written.circuit());
                let (function, count) = calls::print(name, prime.value(), title, &circuit);
                if count > 1 {
                    fused += &chain(title, "", &format!("{name}_{title}"), &circuit);
                    let setup = format!("if (!ready++) setup_{title}();");
                    called += &function;
                    called += &chain(title, &setup, &format!("calls_{title}"), &circuit);
                    cells.push(cell(format!("cell_formula_{title}").leak(), title, 2));
                }
            }
            let others = vec![recipe("calls", called, inputs.clone())];
            let ours = recipe("limbsmith", fused, inputs);
            let heat = Heat::load(&prime, &ours, others, &self.rivals.folder)?;
            for cell in cells {
                leads.push(row(name, &heat, cell)?);
            }
        }
        println!("\nLead over calls: {}.\n", summary(&leads));
        Ok(())
    }

    pub fn whole_operations(&self) -> Result<()> {
        header(&[
            "field",
            "operation",
            "limbsmith",
            "best peer",
            "lead",
            "noise",
        ]);
        for library in self.libraries() {
            let (name, _, prime) = library?;
            let (cells, others): (&[Cell], _) = match name {
                "curve25519" => (&[X25519], self.s2n_whole(name, &[("X25519", "x25519")])?),
                "p256" => {
                    let functions = [
                        ("POINT_DOUBLE", "montjdouble"),
                        ("POINT_ADD", "montjadd"),
                        ("POINT_ADD_MIXED", "montjmixadd"),
                    ];
                    (&POINTS, self.s2n_whole(name, &functions)?)
                }
                "secp256k1" => (&[ECDH], vec![self.libsecp256k1_ecdh()?]),
                "bls12_381" => {
                    let binding = bind("FP2_MUL", "blst_fp2_mul", "")
                        + &bind("FP2_SQUARE", "blst_fp2_sqr", "");
                    (
                        &FP2,
                        vec![recipe("blst", binding, self.rivals.blst_objects()?)],
                    )
                }
                _ => continue,
            };
            let heat = Heat::load(&prime, &self.ours_whole(name)?, others, &self.rivals.folder)?;
            for &cell in cells {
                let is_exchange = [X25519, ECDH].contains(&cell);
                ensure!(!is_exchange || heat.agrees(cell), "{} differs", cell.title);
                row(name, &heat, cell)?;
            }
        }
        println!();
        Ok(())
    }

    fn ours_whole(&self, name: &str) -> Result<Recipe> {
        let (mut binding, mut inputs) = self.example(name)?;
        binding += &format!("#define FE(p, i) (({name}_fe *)(p) + i)\n");
        binding += "#define TWO(p) FE(p, 0), FE(p, 1)\n#define THREE(p) TWO(p), FE(p, 2)\n";
        match name {
            "curve25519" => {
                inputs.push(examples().join("x25519.c").into());
                binding += &bind("X25519", "x25519", "");
            }
            "secp256k1" => {
                inputs.extend(self.example("secp256k1_scalar")?.1);
                inputs.push(examples().join("secp256k1_ecdh.c").into());
                binding +=
                    "int k256_ecdh();\n#define ECDH(r, k, point) k256_ecdh(r, k, point + 1)\n";
            }
            // As in the peer, the time includes the tests for points at infinity.
            "p256" => {
                binding += "#define INFINITE(p) p256_is_zero(FE(p, 2))\n\
                    #define POINT_DOUBLE(r, a) p256_jacobian_double(THREE(r), THREE(a))\n\
                    #define POINT_ADD(r, a, b) p256_jacobian_add(THREE(r), THREE(a), THREE(b), INFINITE(a), INFINITE(b))\n\
                    #define POINT_ADD_MIXED(r, a, b) p256_jacobian_add_mixed(THREE(r), THREE(a), TWO(b), INFINITE(a))\n";
            }
            _ => {
                binding += &format!(
                    "#define FP2_MUL(r, a, b) {name}_fp2_mul(TWO(r), TWO(a), TWO(b))\n\
                     #define FP2_SQUARE(r, a) {name}_fp2_square(TWO(r), TWO(a))\n"
                );
            }
        }
        Ok(recipe("limbsmith", binding, inputs))
    }

    /// s2n-bignum's plain and `_alt` forms of these functions of a curve.
    fn s2n_whole(&self, curve: &str, functions: &[(&str, &str)]) -> Result<Vec<Recipe>> {
        let build = |alt: &str| {
            let (mut binding, mut objects) = (String::new(), Vec::new());
            for (name, function) in functions {
                let symbol = format!("{curve}_{function}{alt}");
                objects.push(self.rivals.s2n_object(curve, &symbol)?);
                binding += &bind(name, &symbol, "");
            }
            Ok(recipe(&format!("s2n-bignum{alt}"), binding, objects))
        };
        ["", "_alt"].into_iter().map(build).collect()
    }

    /// As its own build makes it, with its assembly for scalars. Both sides check the public key.
    fn libsecp256k1_ecdh(&self) -> Result<Recipe> {
        let root = self
            .rivals
            .sources
            .of("secp256k1-sys")?
            .join("depend/secp256k1");
        let header = fs::read_to_string(root.join("include/secp256k1_ecdh.h"))?;
        let names = header.split(|c: char| !c.is_alphanumeric() && c != '_');
        let prefix = names.filter_map(|name| name.strip_suffix("_ecdh")).next();
        let prefix = prefix.context("libsecp256k1 has ECDH")?;
        let flags = [
            "-O2",
            "-march=native",
            "-DENABLE_MODULE_ECDH",
            "-DUSE_ASM_X86_64",
            "-w",
        ];
        let flags = [
            &flags[..],
            &["-Dprintf(...)=", "-DUSE_EXTERNAL_DEFAULT_CALLBACKS"],
        ]
        .concat();
        let files = [
            "secp256k1.c",
            "precomputed_ecmult.c",
            "precomputed_ecmult_gen.c",
        ];
        // The field's race has an object of the first name already.
        let whole = self.rivals.folder.join("libsecp256k1.c");
        let includes = files.map(|file| format!("#include {:?}\n", root.join("src").join(file)));
        fs::write(&whole, includes.concat())?;
        let binding =
            format!("#define SECP(x) {prefix}_##x\n") + include_str!("../c/secp256k1_ecdh.h");
        let object = self.rivals.object("gcc", &whole, &flags)?;
        Ok(recipe("libsecp256k1", binding, vec![object]))
    }
}

/// A timed loop in which each call's outputs are the next call's first inputs.
fn chain(title: &str, setup: &str, function: &str, circuit: &Circuit) -> String {
    let count = circuit.results.len();
    let call = |to: usize, from: usize| {
        let outputs = (0..count).map(|i| format!("(void *)state[{}]", to + i));
        let inputs = circuit
            .kinds
            .iter()
            .enumerate()
            .map(|(i, kind)| match kind {
                Kind::Bit => "rounds & 1".into(),
                Kind::Element => format!("(void *)state[{}]", if i < count { from + i } else { i }),
            });
        format!("{function}({});", outputs.chain(inputs).join(", "))
    };
    format!(
        "void cell_formula_{title}(uint64_t (*state)[24], uint64_t rounds) {{\n\
         static uint64_t ready; {setup} while (rounds--) {{ {} {} }}\n}}\n",
        call(8, 0),
        call(0, 8)
    )
}

/// Prints a cell's row, and returns our lead.
fn row(library: &str, heat: &Heat, cell: Cell) -> Result<f64> {
    let results = heat.run(cell)?;
    let (peer, timing) = results.best().context("no peer")?;
    let (field, title, lead) = (library.replace('_', "-"), cell.title, results.lead(timing));
    let peer = if peer.name == "calls" { "" } else { &peer.name };
    let (ours, theirs, noise) = (cycles(results.ours), cycles(timing), 100.0 * results.noise);
    println!("| {field} | {title} | {ours} | {theirs} {peer} | **{lead:.2}** | {noise:.1}% |");
    Ok(lead)
}
