//! The Rust crate.
//!
//! Its inner functions borrow their inputs and return their outputs, so that callers can work in
//! place without aliasing a mutable reference.

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::BitTest;
use ir::driver::{Argument, Driver, DriverOperation, Kernel};
use ir::{Access, Operation, Passing};
use itertools::Itertools;
use x86::{Abi, Routine};

use crate::answers::Check;
use crate::assembly::{Listing, Syntax, Unprintable};
use crate::body::{Body, Dialect, Target, operator};
use crate::calls::{self, Calls, Passed};
use crate::library::{Code, Unit};
use crate::lower::{Features, Form, Pair};
use crate::text::{prefixed, sections};
use crate::{File, Library, answers};

/// Rust's spellings. They call the helpers of [`Rust::CONST_HELPERS`], and `hide32` and `hide64`.
pub struct Rust;

impl Rust {
    /// Additions and subtractions with a carry, as `const` functions.
    pub const CONST_HELPERS: &str = include_str!("../templates/rust/carries.rs");
}

impl Dialect for Rust {
    fn features(&self) -> Features {
        Features {
            widest: 128,
            barriers: true,
        }
    }

    fn constant(&self, value: u64, bits: u32) -> String {
        format!("{value:#x}_u{bits}")
    }

    fn convert(&self, value: &str, _from: u32, to: u32) -> String {
        format!("({value} as u{to})")
    }

    fn expression(&self, form: Form, w: u32, [a, b, c]: [&str; 3]) -> String {
        let d = 2 * w;
        match form {
            Form::Copy => a.to_owned(),
            Form::Hide => format!("hide{w}({a})"),
            Form::Add | Form::WideAdd => format!("{a}.wrapping_add({b})"),
            Form::Sub => format!("{a}.wrapping_sub({b})"),
            Form::Mul => format!("{a}.wrapping_mul({b})"),
            Form::Bitwise(op) => format!("{a} {} {b}", operator(op)),
            Form::Shl(k) => format!("{a} << {k}"),
            Form::Shr(k) => format!("{a} >> {k}"),
            Form::Sar(k) => format!("(({a} as i{w}) >> {k}) as u{w}"),
            Form::NonZero => format!("({a} | {a}.wrapping_neg()) >> {}", w - 1),
            Form::Select => format!("{c} ^ ({a} & ({b} ^ {c}))"),
            Form::WideMul => format!("({a} as u{d}).wrapping_mul({b} as u{d})"),
            Form::WideMulSigned => {
                format!("({a} as i{w} as u{d}).wrapping_mul({b} as i{w} as u{d})")
            }
            Form::WideJoin => format!("({a} as u{d}) | (({b} as u{d}) << {w})"),
            Form::WideShr(0) => format!("{a} as u{w}"),
            Form::WideShr(k) => format!("({a} >> {k}) as u{w}"),
        }
    }

    /// Clippy follows initializers back to the inputs in exponential time, so there are none.
    fn define(&self, name: &str, bits: u32, expression: &str) -> String {
        format!("let {name}: u{bits}; {name} = {expression};")
    }

    fn define_pair(&self, pair: Pair, w: u32, to: [Target; 2], [a, b, c]: [&str; 3]) -> String {
        let helper = match pair {
            Pair::Add => "adc",
            Pair::Sub => "sbb",
            Pair::Mul | Pair::MulSigned => unreachable!("Rust has double words"),
        };
        let (low, high) = (to[0].or_blank(), to[1].or_blank());
        format!("let ({low}, {high}) = {helper}{w}({a}, {b}, {c});")
    }
}

/// What the crate holds besides the library.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras<'a> {
    /// The same functions with 32-bit limbs, for targets whose pointers are not 64 bits wide.
    pub narrow: Option<&'a Library>,
    /// A generator of the multiplicative group. The traits of `ff` and arkworks need one, and every
    /// standard function.
    pub generator: Option<&'a UBig>,
}

/// The crate, in the folder `rust`.
pub fn files(library: &Library, extras: Extras) -> Result<Vec<File>, Unprintable> {
    let (library, narrow) = (
        &without_keywords(library),
        extras.narrow.map(without_keywords),
    );
    let standard = Operation::ALL.map(Operation::name).into_iter();
    let mut standard = standard.chain(DriverOperation::ALL.map(DriverOperation::name));
    let generator = extras
        .generator
        .filter(|_| standard.all(|name| library.has(name)));
    let has = |name: &str| match name {
        "+assembly" => library.has_assembly(),
        "-assembly" => !library.has_assembly(),
        "+narrow" => extras.narrow.is_some(),
        "-narrow" => extras.narrow.is_none(),
        "+traits" => generator.is_some(),
        _ => library.has(name),
    };
    let (platform, convention) = match library.abi {
        Abi::Sysv => ("unix", "sysv64"),
        Abi::Win64 => ("any(unix, windows)", "win64"),
    };
    let formulas = library.formulas().iter().map(formula).join("");
    let answers = answers::rows(library, "    ");
    let checks = prefixed(
        "        ",
        answers::checks(library)
            .iter()
            .flat_map(|c| check(&library.name, c)),
    );
    let values = [
        ("checks", checks.as_str()),
        ("formulas", formulas.as_str()),
        ("answers", &answers),
        ("platform", platform),
    ];
    let file = |path: &str, template, more: &[(&str, &str)]| {
        let text = library.fill(&sections(template, has), "//! ", &[&values, more].concat());
        File::new(format!("rust/{path}"), text)
    };
    let mut files = vec![
        file(
            "Cargo.toml",
            include_str!("../templates/rust/manifest.toml"),
            &[],
        ),
        file("src/lib.rs", include_str!("../templates/rust/lib.rs"), &[]),
        file(
            "src/operators.rs",
            include_str!("../templates/rust/operators.rs"),
            &[],
        ),
        file(
            "src/words.rs",
            include_str!("../templates/rust/words.rs"),
            &[("carries", &prefixed("    ", Rust::CONST_HELPERS.lines()))],
        ),
        file(
            "tests/known_answers.rs",
            include_str!("../templates/rust/known_answers.rs"),
            &[],
        ),
    ];
    files.extend([library].into_iter().chain(&narrow).map(portable));
    if library.has_assembly() {
        let [declarations, symbols, wrappers, source] = native(library)?;
        let more = [
            ("convention", convention),
            ("declarations", &declarations),
            ("symbols", &symbols),
            ("wrappers", &wrappers),
        ];
        files.push(file(
            "src/x86_64.rs",
            include_str!("../templates/rust/x86_64.rs"),
            &more,
        ));
        files.push(File::new("rust/src/x86_64.s", source));
    }
    if let Some(generator) = generator {
        let constants = group_constants(&library.representation.modulus, generator);
        let more = constants
            .iter()
            .map(|(key, value)| (*key, value.as_str()))
            .collect_vec();
        files.push(file(
            "src/ff_traits.rs",
            include_str!("../templates/rust/ff_traits.rs"),
            &more,
        ));
        files.push(file(
            "src/ark_traits.rs",
            include_str!("../templates/rust/ark_traits.rs"),
            &more,
        ));
    }
    Ok(files)
}

fn without_keywords(library: &Library) -> Library {
    let mut library = library.clone();
    for function in &mut library.functions {
        function.name = crate::names::RUST.function(&function.name);
    }
    library
}

/// The constants of `ff::PrimeField`, where p − 1 = 2^s·t with t odd.
fn group_constants(p: &UBig, generator: &UBig) -> Vec<(&'static str, String)> {
    let ring = ConstDivisor::new(p.clone());
    let s = (p - 1u8).trailing_zeros().expect("p is more than 1");
    let g = ring.reduce(generator.clone());
    let root = g.pow(&(p >> s));
    let elements = [
        ("modulus", p.clone()),
        ("minus_one", p - 1u8),
        ("half", (p + 1u8) >> 1),
        ("generator", g.residue()),
        ("root", root.residue()),
        ("root_inverse", root.pow(&(p - 2u8)).residue()),
        ("delta", g.pow(&(UBig::ONE << s)).residue()),
    ];
    let counts = [
        ("two_adicity", s),
        ("bits", p.bit_len()),
        ("words", p.bit_len().div_ceil(64)),
    ];
    let elements = elements.map(|(key, x)| (key, format!("{x:#x}")));
    elements
        .into_iter()
        .chain(counts.map(|(key, n)| (key, n.to_string())))
        .collect()
}

fn type_of(passing: &Passing) -> String {
    match passing {
        Passing::Array { cell_bits, len, .. } => format!("[u{cell_bits}; {len}]"),
        _ => "u64".to_owned(),
    }
}

fn access(passing: &Passing) -> Access {
    match *passing {
        Passing::Array { access, .. } => access,
        _ => Access::Read,
    }
}

fn is_array(passing: &Passing) -> bool {
    matches!(passing, Passing::Array { .. })
}

fn inputs<'a>(unit: &'a Unit) -> impl Iterator<Item = (String, &'a Passing)> {
    unit.parameters()
        .filter(|(_, passing)| access(passing) != Access::Write)
}

fn outputs<'a>(unit: &'a Unit) -> impl Iterator<Item = (String, &'a Passing)> {
    unit.parameters()
        .filter(|(_, passing)| access(passing) != Access::Read)
}

/// One item as itself, and any other number as a tuple.
fn tuple(items: impl Iterator<Item = String>) -> String {
    items
        .exactly_one()
        .unwrap_or_else(|mut items| format!("({})", items.join(", ")))
}

fn head(unit: &Unit) -> String {
    let borrow = |passing| if is_array(passing) { "&" } else { "" };
    let inputs = inputs(unit).map(|(name, p)| format!("{name}: {}{}", borrow(p), type_of(p)));
    let outputs = outputs(unit).map(|(_, passing)| type_of(passing));
    let outputs = tuple(outputs.chain(unit.signature.returns.map(|_| "u32".to_owned())));
    format!("fn {}({}) -> {outputs}", unit.name, inputs.format(", "))
}

fn function(unit: &Unit, qualifier: &str) -> String {
    let (lines, returned) = match unit.code {
        Code::Driver(driver) => calls::body(&RustCalls(driver), driver),
        Code::Program(program) => {
            let cell = |place| unit.cell(place);
            let body = Body::new(&Rust, program, unit.signature, &cell);
            (body.lines(), body.returned())
        }
    };
    let locals = outputs(unit).map(|(name, passing)| match *passing {
        Passing::Array {
            cell_bits,
            len,
            access: Access::Write,
        } => format!("let mut {name} = [0_u{cell_bits}; {len}];"),
        _ => format!("let mut {name} = *{name};"),
    });
    let result = tuple(outputs(unit).map(|(name, _)| name).chain(returned));
    let body = prefixed("    ", locals.chain(lines).chain([result]));
    format!("#[inline]\npub {qualifier}{} {{\n{body}}}\n", head(unit))
}

fn portable(library: &Library) -> File {
    let units = library.units();
    let functions = units
        .iter()
        .map(|unit| unit.comment("// ") + &function(unit, ""));
    let constructors = units
        .iter()
        .filter(|unit| matches!(unit.name, "from_bytes" | "from_u64"));
    let constructors = constructors.map(|unit| function(unit, "const ")).join("\n");
    let values = [
        ("functions", &*functions.collect_vec().join("\n")),
        ("constructors", &prefixed("    ", constructors.lines())),
    ];
    let path = format!("rust/src/limbs{}.rs", library.representation.word_bits);
    File::new(
        path,
        library.fill(include_str!("../templates/rust/limbs.rs"), "//! ", &values),
    )
}

struct RustCalls<'a>(&'a Driver);

impl Calls for RustCalls<'_> {
    const INDENT: &'static str = "    ";
    const FLAG: &'static str = "let mut flag = 0_u32;";

    fn local(&self, name: &str, len: usize) -> String {
        format!("let mut {name} = [0 as Limb; {len}];")
    }

    fn repeat(&self, count: u32) -> String {
        format!("for _ in 0..{count} {{")
    }

    fn call(&self, kernel: &Kernel, arguments: &[Passed], sets_flag: bool) -> String {
        let accesses = kernel
            .signature
            .parameters
            .iter()
            .map(|p| access(&p.passing));
        let passed = |unless| {
            arguments
                .iter()
                .zip(accesses.clone())
                .filter(move |(_, a)| *a != unless)
        };
        let is_borrowed =
            |i: usize| access(&self.0.signature.parameters[i].passing) == Access::Read;
        let inputs = passed(Access::Write).map(|(Passed { argument, name }, _)| match *argument {
            Argument::Flag => "flag as u64".to_owned(),
            Argument::Parameter(i) if is_borrowed(i) => name.clone(),
            _ => format!("&{name}"),
        });
        let flag = kernel
            .signature
            .returns
            .map(|_| if sets_flag { "flag" } else { "_" }.to_owned());
        let outputs = tuple(
            passed(Access::Read)
                .map(|(passed, _)| passed.name.clone())
                .chain(flag),
        );
        format!(
            "{outputs} = crate::backend::{}({});",
            kernel.name,
            inputs.format(", ")
        )
    }
}

fn formula(unit: &Unit) -> String {
    let parameters = inputs(unit)
        .map(|(name, p)| format!("{name}: {}", if is_array(p) { "&Fe" } else { "u64" }))
        .join(", ");
    let arguments = inputs(unit)
        .map(|(name, p)| {
            if is_array(p) {
                format!("&{name}.0")
            } else {
                name
            }
        })
        .join(", ");
    let types = tuple(outputs(unit).map(|_| "Fe".to_owned()));
    let limbs = tuple(outputs(unit).map(|(name, _)| name));
    let elements = tuple(outputs(unit).map(|(name, _)| format!("Fe({name})")));
    let name = unit.name;
    format!(
        "\n/// The fused formula `{name}`. It returns `{limbs}`.\n#[inline]\n#[must_use]\n#[rustfmt::skip]\n\
         #[allow(non_snake_case, clippy::too_many_arguments, clippy::type_complexity)]\n\
         pub fn {name}({parameters}) -> {types} {{\n    \
         let {limbs} = backend::{name}({arguments});\n    {elements}\n}}\n"
    )
}

fn check(name: &str, check: &Check) -> Vec<String> {
    let Check { unit, outputs, .. } = check;
    let arguments = check
        .arguments(|column, _| format!("&at({column})"))
        .join(", ");
    let results = tuple(outputs.clone().map(|column| format!("x{column}")));
    let expect = |column| format!("assert_eq!(x{column}.to_bytes(), bytes_at(row, {column}));");
    let call = format!("let {results} = ::{name}::{}({arguments});", unit.name);
    [call]
        .into_iter()
        .chain(outputs.clone().map(expect))
        .collect()
}

/// The declarations of the routines, their `sym` operands, safe functions over them, and their source.
fn native(library: &Library) -> Result<[String; 4], Unprintable> {
    let [mut declarations, mut symbols, mut wrappers, mut source] = [const { String::new() }; 4];
    for unit in library
        .units()
        .iter()
        .filter(|unit| !unit.assembly.routines().is_empty())
    {
        let parameters = unit.parameters().map(|(name, p)| match access(p) {
            Access::Read if !is_array(p) => format!("{name}: u64"),
            Access::Read => format!("{name}: *const {}", type_of(p)),
            _ => format!("{name}: *mut {}", type_of(p)),
        });
        let parameters = parameters.collect_vec().join(", ");
        let result = unit.signature.returns.map_or("", |_| " -> u32");
        let stem = format!("limbsmith_{}_{}", library.name, unit.name);
        for (suffix, routine) in unit.assembly.routines() {
            declarations += &format!("    fn {stem}{suffix}({parameters}){result};\n");
            symbols += &format!("    {stem}{suffix} = sym {stem}{suffix},\n");
            source += &listing(&format!("{stem}{suffix}"), routine)?;
        }
        wrappers += &wrapper(unit, &stem);
    }
    Ok([declarations, symbols, wrappers, source])
}

fn listing(symbol: &str, routine: &Routine) -> Result<String, Unprintable> {
    let listing = Listing::of(routine, Syntax::Att, &format!(".L{symbol}"))?;
    let mut lines = vec![format!(
        ".text\n.p2align 6\n.globl {{{symbol}}}\n{{{symbol}}}:"
    )];
    lines.extend(listing.text());
    if !routine.constants.is_empty() {
        lines.push(format!(".p2align 6\n{}:", listing.constants));
        lines.extend(
            routine
                .constants
                .iter()
                .map(|word| format!("\t.quad {word:#018x}")),
        );
    }
    Ok(lines.join("\n") + "\n\n")
}

fn wrapper(unit: &Unit, stem: &str) -> String {
    let mut lines = Vec::new();
    let callee = match (&unit.assembly.adx, &unit.assembly.baseline) {
        (Some(_), Some(_)) => format!("if has_adx() {{ {stem}_adx }} else {{ {stem}_baseline }}"),
        (Some(_), None) => {
            let arguments = inputs(unit).map(|(name, _)| name).join(", ");
            let portable = format!("portable::{}({arguments})", unit.name);
            lines.push(format!(
                "if !has_adx() {{ return rarely(move || {portable}); }}"
            ));
            stem.to_owned()
        }
        (None, _) => stem.to_owned(),
    };
    lines.extend(outputs(unit).map(|(name, passing)| match access(passing) {
        Access::Write => format!("let mut {name} = MaybeUninit::uninit();"),
        _ => format!("let mut {name} = MaybeUninit::new(*{name});"),
    }));
    let arguments = unit
        .parameters()
        .map(|(name, passing)| match access(passing) {
            Access::Read => name,
            _ => format!("{name}.as_mut_ptr()"),
        });
    let flag = unit.signature.returns.map(|_| "flag".to_owned());
    let binding = flag.as_ref().map_or("", |_| "let flag = ");
    let results = tuple(
        outputs(unit)
            .map(|(name, _)| format!("written(&{name})"))
            .chain(flag),
    );
    lines.push(format!("let routine = {callee};"));
    lines.push(format!(
        "unsafe {{ {binding}routine({}); {results} }}",
        arguments.format(", ")
    ));
    format!(
        "\n#[inline(always)]\npub {} {{\n{}}}\n",
        head(unit),
        prefixed("    ", lines)
    )
}
