//! The function that a command line asks for.

use std::fs;

use clap::Parser;
use field::prime::Prime;
use import::{Choice, Source};
use ir::{Builder, Contract};
use library::Error;

use crate::arguments::{Arguments, Bridge, Curve, Method, name_of};
use crate::textbook::{self, Unsaturated};

/// A function to optimize.
pub struct Subject {
    pub source: Source,
    /// What its program was proved to meet, unless it is the user's.
    pub contract: Option<Contract>,
    /// The C to compare with, and the name of the function there.
    pub c: Option<(String, String)>,
}

enum Family {
    Unsaturated(Unsaturated),
    Montgomery,
    Saturated,
    /// With inputs of this magnitude.
    Dettman(&'static str),
}

pub fn subject(arguments: &Arguments) -> Result<Subject, Error> {
    if arguments.bridge != Bridge::Manual
        && (arguments.json_file.is_some() || arguments.c_file.is_some())
    {
        return Err(Error::Usage(
            "only the manual bridge reads --jsonFile and --cFile\n  help: add --bridge manual"
                .into(),
        ));
    }
    match arguments.bridge {
        Bridge::Manual => manual(arguments),
        Bridge::Fiat => {
            let (prime, family) = describe(arguments.curve);
            generated(&name_of(arguments.curve), prime, &family, arguments.method)
        }
        Bridge::BitcoinCore => {
            let family = Family::Dettman("8");
            let mut subject = generated("secp256k1", "secp256k1", &family, arguments.method)?;
            subject.source.name = match arguments.method {
                Method::Mul => "secp256k1_fe_mul_inner".into(),
                Method::Square => "secp256k1_fe_sqr_inner".into(),
            };
            Ok(subject)
        }
    }
}

fn manual(arguments: &Arguments) -> Result<Subject, Error> {
    let Some(path) = &arguments.json_file else {
        return Err(Error::Usage(
            "the manual bridge has no function to read\n  help: pass --jsonFile".into(),
        ));
    };
    let imported = import::load(path, Choice::First, &[]);
    let imported = imported.map_err(|error| Error::Usage(error.to_string()))?;
    imported.test().map_err(|mismatch| Error::Unproved {
        function: imported.source.name.clone(),
        cause: mismatch.to_string(),
    })?;
    let source = imported.source;
    // It is compiled through an #include, so that it finds the headers beside it.
    let include = |path: &std::path::PathBuf| {
        let refuse = |cause: &str| Error::Usage(format!("{}: {cause}", path.display()));
        let found = fs::canonicalize(path).map_err(|error| refuse(&error.to_string()))?;
        let found = found.to_str().filter(|text| !text.contains(['"', '\n']));
        let found = found.ok_or_else(|| refuse("C cannot name this path"))?;
        Ok::<_, Error>((format!("#include \"{found}\"\n"), source.name.clone()))
    };
    let c = arguments.c_file.as_ref().map(include).transpose()?;
    let contract = None;
    Ok(Subject {
        source,
        contract,
        c,
    })
}

/// CryptOpt's table of curves.
fn describe(curve: Curve) -> (&'static str, Family) {
    let unsaturated = |bits, limbs, tail, carries| {
        Family::Unsaturated(Unsaturated {
            bits,
            limbs,
            tail,
            carries,
        })
    };
    match curve {
        Curve::Curve25519 => (
            "curve25519",
            unsaturated(255, 5, &[(0, 19)], &[0, 1, 2, 3, 4, 0, 1]),
        ),
        Curve::P448Solinas => (
            "p448",
            unsaturated(
                448,
                8,
                &[(224, 1), (0, 1)],
                &[3, 7, 4, 0, 5, 1, 6, 2, 7, 3, 4, 0],
            ),
        ),
        Curve::P521 => (
            "p521",
            unsaturated(521, 9, &[(0, 1)], &[0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 1]),
        ),
        Curve::Poly1305 => ("poly1305", unsaturated(130, 3, &[(0, 5)], &[0, 1, 2, 0, 1])),
        Curve::Curve25519Solinas => ("curve25519", Family::Saturated),
        Curve::Secp256k1Dettman => ("secp256k1", Family::Dettman("1")),
        Curve::P224 => ("p224", Family::Montgomery),
        Curve::P256 => ("p256", Family::Montgomery),
        Curve::P384 => ("p384", Family::Montgomery),
        Curve::P434 => ("p434", Family::Montgomery),
        Curve::Secp256k1Montgomery => ("secp256k1", Family::Montgomery),
        Curve::Bls12381P => ("bls12-381", Family::Montgomery),
        Curve::Bls12381Q => ("bls12-381-scalar", Family::Montgomery),
    }
}

/// The function's contract and C come from `limbsmith fiat`, and its program is proved to meet that contract.
fn generated(name: &str, prime: &str, family: &Family, method: Method) -> Result<Subject, Error> {
    let method = name_of(method);
    let line = match family {
        Family::Unsaturated(shape) => format!(
            "unsaturated-solinas {name} 64 {} {prime} carry_{method}",
            shape.limbs
        ),
        Family::Montgomery => format!("word-by-word-montgomery {name} 64 {prime} {method}"),
        Family::Saturated => format!("solinas-reduction {name} 64 {prime} {method}"),
        Family::Dettman(magnitude) => format!(
            "dettman-multiplication {name} 64 5 48 2 {prime} {method} --magnitude {magnitude}"
        ),
    };
    let arguments = fiat::Arguments::parse_from(
        ["fiat", "--no-primitives"]
            .into_iter()
            .chain(line.split(' ')),
    );
    let failure = |error| match error {
        fiat::Error::Usage(message) => Error::Usage(message),
        fiat::Error::Unproved { function, cause } => Error::Unproved { function, cause },
    };
    let proved = fiat::generate(&arguments).map_err(failure)?;
    let mut function = proved.module().functions[0].clone();
    let count = function.types.len();

    let mut ir = Builder::new(64);
    let mut limb = |&max: &u64| {
        let input = ir.input(64);
        ir.assume_at_most(input, max)
    };
    let operands = function.types[1..]
        .iter()
        .map(|of| of.max.iter().map(&mut limb).collect());
    let operands: Vec<Vec<_>> = operands.collect();
    let (a, b, p) = (&operands[0], &operands[count - 2], prime.parse::<Prime>()?);
    let outputs = match family {
        Family::Unsaturated(shape) => shape.product(&mut ir, a, b),
        Family::Montgomery => textbook::montgomery(&mut ir, p.value(), a, b),
        Family::Saturated => textbook::saturated(&mut ir, p.value(), a, b),
        Family::Dettman(_) => ir.inline(&function.program, &operands.concat()),
    };
    function.program = ir.finish(outputs);
    function.prove().map_err(failure)?;

    let symbol = proved.function_name(&arguments, &function);
    let mut contract = function.contract;
    contract.signature.may_alias = (1..count).map(|input| (0, input)).collect();
    Ok(Subject {
        source: Source {
            name: symbol.clone(),
            signature: contract.signature.clone(),
            requires: contract.requires.clone(),
            program: function.program,
            declaration: None,
        },
        contract: Some(contract),
        c: Some((proved.print(&arguments).map_err(failure)?, symbol)),
    })
}
