//! The C library: `NAME.h` and `NAME.c`.

use ir::driver::Kernel;
use ir::{Access, Passing};
use itertools::Itertools;
use x86::Abi;

use crate::answers::Check;
use crate::body::{Body, Dialect, Target, operator};
use crate::calls::{self, Calls, Passed};
use crate::library::{Code, Unit};
use crate::lower::{Features, Form, Pair};
use crate::text::{block_comment, fill, prefixed};
use crate::{File, Library, answers};

/// C's spellings. They call the helpers of [`C::helpers`].
pub struct C<'a> {
    /// The prefix of the helpers' names.
    pub prefix: &'a str,
}

impl C<'_> {
    /// The helpers for words of this size.
    pub fn helpers(&self, bits: u32) -> String {
        let template = match bits {
            32 => include_str!("../templates/c/words32.h"),
            _ => include_str!("../templates/c/words64.h"),
        };
        fill(
            template,
            &[("name", self.prefix), ("NAME", &self.prefix.to_uppercase())],
        )
    }
}

impl Dialect for C<'_> {
    fn features(&self) -> Features {
        Features {
            widest: 128,
            barriers: true,
        }
    }

    fn constant(&self, value: u64, bits: u32) -> String {
        match value {
            0 => "0".to_owned(),
            _ => format!("UINT{bits}_C({value:#x})"),
        }
    }

    fn convert(&self, value: &str, _from: u32, to: u32) -> String {
        format!("(uint{to}_t){value}")
    }

    fn expression(&self, form: Form, w: u32, [a, b, c]: [&str; 3]) -> String {
        let f = self.prefix;
        match form {
            Form::Copy => a.to_owned(),
            Form::Hide => format!("{f}_hide{w}({a})"),
            Form::Add => format!("{a} + {b}"),
            Form::Sub => format!("{a} - {b}"),
            Form::Mul => format!("{a} * {b}"),
            Form::Bitwise(op) => format!("{a} {} {b}", operator(op)),
            Form::Shl(k) => format!("{a} << {k}"),
            Form::Shr(k) => format!("{a} >> {k}"),
            Form::Sar(k) => format!("(uint{w}_t)((int{w}_t){a} >> {k})"),
            Form::NonZero => format!("({a} | (0 - {a})) >> {}", w - 1),
            Form::Select => format!("{c} ^ ({a} & ({b} ^ {c}))"),
            Form::WideMul => format!("{f}_wide_mul{w}({a}, {b})"),
            Form::WideMulSigned => format!("{f}_wide_imul{w}({a}, {b})"),
            Form::WideJoin => format!("{f}_wide_join{w}({a}, {b})"),
            Form::WideAdd => format!("{f}_wide_add{w}({a}, {b})"),
            Form::WideShr(k) => format!("{f}_wide_shr{w}({a}, {k})"),
        }
    }

    fn define(&self, name: &str, bits: u32, expression: &str) -> String {
        match bits {
            128 => format!("{}_uint128 {name} = {expression};", self.prefix),
            _ => format!("uint{bits}_t {name} = {expression};"),
        }
    }

    fn define_pair(&self, pair: Pair, w: u32, to: [Target; 2], [a, b, c]: [&str; 3]) -> String {
        let helper = match pair {
            Pair::Add => "adc",
            Pair::Sub => "sbb",
            Pair::Mul | Pair::MulSigned => unreachable!("C has double words"),
        };
        let (f, low, high) = (self.prefix, to[0].name, to[1].name);
        format!("uint{w}_t {low}, {high}; {f}_{helper}{w}(&{low}, &{high}, {a}, {b}, {c});")
    }
}

/// The preprocessor condition under which the assembly is in use. The `.S` file tests it too.
pub fn assembly_condition(name: &str, abi: Abi) -> String {
    let platform = match abi {
        Abi::Sysv => " && !defined(_WIN32) && !defined(__CYGWIN__)",
        // Elsewhere the header declares the convention.
        Abi::Win64 => "",
    };
    let name = name.to_uppercase();
    format!(
        "defined(__x86_64__) && !defined(__ILP32__){platform} \
         && !defined({name}_NO_ASM) && !defined({name}_HEADER_ONLY)"
    )
}

/// `NAME.h` and `NAME.c`, and known-answer tests that `make check` runs.
pub fn files(library: &Library) -> Vec<File> {
    let name = library.name.as_str();
    let condition = match library.has_assembly() {
        true => assembly_condition(name, library.abi),
        false => "0".to_owned(),
    };
    let units = library.units();
    let declarations = units.iter().filter_map(|u| declaration(library, u));
    let definitions = units.iter().map(|u| definition(library, u));
    let values = [
        ("condition", condition.as_str()),
        (
            "convention",
            if library.abi == Abi::Win64 {
                " __attribute__((ms_abi))"
            } else {
                ""
            },
        ),
        ("helpers", &helpers(library)),
        ("declarations", &declarations.collect_vec().join("\n")),
        ("definitions", &definitions.collect_vec().join("\n")),
        (
            "checks",
            &prefixed(
                "  ",
                answers::checks(library)
                    .iter()
                    .flat_map(|c| check(&library.name, c)),
            ),
        ),
        ("answers", &answers::rows(library, "  ")),
    ];
    let file = |path: &str, template| File::new(path, library.fill(template, " * ", &values));
    vec![
        file(
            &format!("{name}.h"),
            include_str!("../templates/c/library.h"),
        ),
        file(
            &format!("{name}.c"),
            include_str!("../templates/c/library.c"),
        ),
        file(
            "test/known_answers.c",
            include_str!("../templates/c/known_answers.c"),
        ),
        file("Makefile", include_str!("../templates/c/Makefile")),
    ]
}

fn helpers(library: &Library) -> String {
    let units = library.units();
    let statements = units.iter().flat_map(|unit| match unit.code {
        Code::Program(program) => &program.statements[..],
        Code::Driver(_) => &[],
    });
    let sizes = statements.map(|statement| statement.bits).unique().sorted();
    let dialect = C {
        prefix: &library.name,
    };
    let mut helpers = sizes.map(|bits| dialect.helpers(bits)).collect_vec();
    if units.iter().any(|unit| unit.assembly.routines().len() == 2) {
        helpers.push(library.fill(include_str!("../templates/c/cpuid.h"), "", &[]));
    }
    helpers.join("\n")
}

fn prototype(library: &Library, unit: &Unit, suffix: &str) -> String {
    let parameter = |(name, passing): (String, &Passing)| match *passing {
        Passing::Array {
            cell_bits,
            len,
            access,
        } => {
            let qualifier = if access == Access::Read { "const " } else { "" };
            if library.is_element(passing) {
                format!("{qualifier}{}_fe *{name}", library.name)
            } else {
                format!("{qualifier}uint{cell_bits}_t {name}[{len}]")
            }
        }
        _ => format!("uint64_t {name}"),
    };
    let result = unit.signature.returns.map_or("void", |_| "int");
    let parameters = unit.parameters().map(parameter).join(", ");
    format!(
        "{result} {}_{}{suffix}({parameters})",
        library.name, unit.name
    )
}

fn declaration(library: &Library, unit: &Unit) -> Option<String> {
    let upper = library.name.to_uppercase();
    let mut text = block_comment(unit.promise.as_ref()?);
    text += &format!("{upper}_API {};\n", prototype(library, unit, ""));
    if let [(first, _), (second, _)] = unit.assembly.routines()[..] {
        let [first, second] = [first, second].map(|suffix| prototype(library, unit, suffix));
        text +=
            &format!("#ifdef {upper}_ASM\n{upper}_API {first};\n{upper}_API {second};\n#endif\n");
    }
    Some(text)
}

fn definition(library: &Library, unit: &Unit) -> String {
    let (name, upper) = (&library.name, library.name.to_uppercase());
    let linkage = if unit.promise.is_some() {
        "API"
    } else {
        "KERNEL"
    };
    let head = format!("{upper}_{linkage} {} {{\n", prototype(library, unit, ""));
    let portable = format!("{head}{}}}\n", prefixed("  ", body(library, unit)));
    match unit.assembly.routines()[..] {
        [] => portable,
        [(adx, _), (baseline, _)] => {
            let arguments = unit.parameters().map(|(name, _)| name).join(", ");
            let [adx, baseline] =
                [adx, baseline].map(|s| format!("{name}_{}{s}({arguments})", unit.name));
            let keyword = unit.signature.returns.map_or("", |_| "return ");
            let choice = format!("{head}  {keyword}{name}_has_adx() ? {adx} : {baseline};\n}}\n");
            format!("#ifdef {upper}_ASM\n{choice}#else\n{portable}#endif\n")
        }
        _ => format!("#ifndef {upper}_ASM\n{portable}#endif\n"),
    }
}

fn body(library: &Library, unit: &Unit) -> Vec<String> {
    let (mut lines, returned) = match unit.code {
        Code::Driver(driver) => {
            let (lines, returned) = calls::body(&CCalls(library), driver);
            let unused = unit
                .unused_by(driver)
                .into_iter()
                .map(|name| format!("(void){name};"));
            (unused.chain(lines).collect_vec(), returned)
        }
        Code::Program(program) => {
            let cell = |(index, cell): ir::Place| match &unit.signature.parameters[index].passing {
                array if library.is_element(array) => {
                    format!("{}->limb[{cell}]", unit.parameter(index))
                }
                _ => unit.cell((index, cell)),
            };
            let dialect = C {
                prefix: &library.name,
            };
            let body = Body::new(&dialect, program, unit.signature, &cell);
            let unused = body.unused_parameters().into_iter();
            let unused = unused.map(|i| format!("(void){};", unit.parameter(i)));
            (unused.chain(body.lines()).collect(), body.returned())
        }
    };
    lines.extend(returned.map(|value| format!("return (int){value};")));
    lines
}

struct CCalls<'a>(&'a Library);

impl Calls for CCalls<'_> {
    const INDENT: &'static str = "  ";
    const FLAG: &'static str = "uint32_t flag = 0;";

    fn local(&self, name: &str, len: usize) -> String {
        let representation = &self.0.representation;
        match len == representation.limbs() {
            true => format!("{}_fe {name}[1] = {{{{{{0}}}}}};", self.0.name),
            false => format!("uint{}_t {name}[{len}] = {{0}};", representation.word_bits),
        }
    }

    fn repeat(&self, count: u32) -> String {
        format!("for (uint32_t i = 0; i < {count}; i++) {{")
    }

    fn call(&self, kernel: &Kernel, arguments: &[Passed], sets_flag: bool) -> String {
        let arguments = arguments.iter().map(|argument| &argument.name).join(", ");
        let assignment = if sets_flag { "flag = (uint32_t)" } else { "" };
        format!("{assignment}{}_{}({arguments});", self.0.name, kernel.name)
    }
}

fn check(name: &str, check: &Check) -> Vec<String> {
    let Check {
        unit,
        inputs,
        outputs,
    } = check;
    let count = outputs.len() + inputs.len();
    let load = |(column, i)| format!("  {name}_from_bytes(&x[{i}], column[{column}]);");
    let expect = |(i, column)| format!("  expect(&x[{i}], {column}, \"{}\");", unit.name);
    let results = (0..outputs.len()).map(|i| format!("&x[{i}]"));
    let arguments = results
        .chain(check.arguments(|_, i| format!("&x[{i}]")))
        .join(", ");
    let mut lines = vec!["{".to_owned(), format!("  {name}_fe x[{count}];")];
    lines.extend(check.elements().map(load));
    lines.push(format!("  {name}_{}({arguments});", unit.name));
    lines.extend(
        outputs
            .clone()
            .enumerate()
            .map(expect)
            .chain(["}".to_owned()]),
    );
    lines
}
