//! The C library: `NAME.h` and `NAME.c`.

use ir::{Access, Parameter, Passing, Signature};
use itertools::Itertools;
use x86::Abi;

use crate::body::{Body, Dialect, Target, operator};
use crate::lower::{Features, Form, Pair};
use crate::text::{block_comment, comment, fill, parameter_name, prefixed};
use crate::{File, Function, Library, describe};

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
        Abi::Sysv => "!defined(_WIN32) && !defined(__CYGWIN__)",
        Abi::Win64 => "(defined(_WIN32) || defined(__CYGWIN__))",
    };
    let name = name.to_uppercase();
    format!(
        "defined(__x86_64__) && !defined(__ILP32__) && {platform} \
         && !defined({name}_NO_ASM) && !defined({name}_HEADER_ONLY)"
    )
}

/// `NAME.h` and `NAME.c`.
pub fn files(library: &Library) -> Vec<File> {
    let name = library.name.as_str();
    let condition = match library.has_assembly() {
        true => assembly_condition(name, library.abi),
        false => "0".to_owned(),
    };
    let functions = || library.functions.iter();
    let declarations = functions()
        .filter(|f| f.public)
        .map(|f| declaration(library, f));
    let definitions = functions().map(|f| definition(library, f));
    let values = [
        ("name", name),
        ("NAME", &name.to_uppercase()),
        (
            "representation",
            &comment(" * ", &describe::representation(library)),
        ),
        (
            "provenance",
            &comment(" * ", &format!("Recreate: {}", library.provenance)),
        ),
        ("limbs", &library.limbs().to_string()),
        ("bytes", &library.bytes().to_string()),
        ("word", &library.representation.word_bits.to_string()),
        ("condition", &condition),
        ("helpers", &helpers(library)),
        ("declarations", &declarations.collect_vec().join("\n")),
        ("definitions", &definitions.collect_vec().join("\n")),
    ];
    let header = fill(include_str!("../templates/c/library.h"), &values);
    let source = fill(include_str!("../templates/c/library.c"), &values);
    vec![
        File::new(format!("{name}.h"), header),
        File::new(format!("{name}.c"), source),
    ]
}

fn helpers(library: &Library) -> String {
    let name = library.name.as_str();
    let statements = library.functions.iter().flat_map(|f| &f.program.statements);
    let sizes = statements.map(|statement| statement.bits).unique().sorted();
    let mut helpers = sizes
        .map(|bits| C { prefix: name }.helpers(bits))
        .collect_vec();
    if library
        .functions
        .iter()
        .any(|f| f.assembly.routines().len() == 2)
    {
        let values = [("name", name), ("NAME", &name.to_uppercase())];
        helpers.push(fill(include_str!("../templates/c/cpuid.h"), &values));
    }
    helpers.join("\n")
}

fn parameter(library: &Library, parameter: &Parameter) -> String {
    let name = parameter_name(&parameter.name);
    match parameter.passing {
        Passing::Scalar(bits) => format!("uint{bits}_t {name}"),
        Passing::Array {
            cell_bits,
            len,
            access,
        } => {
            let qualifier = if access == Access::Read { "const " } else { "" };
            if library.is_element(&parameter.passing) {
                format!("{qualifier}{}_fe *{name}", library.name)
            } else {
                format!("{qualifier}uint{cell_bits}_t {name}[{len}]")
            }
        }
        Passing::FixedScalar(_) | Passing::FixedArray(_) => {
            unreachable!("a library's constants are built in")
        }
    }
}

fn prototype(library: &Library, name: &str, signature: &Signature) -> String {
    let result = match signature.returns {
        None => "void",
        Some(32) => "int",
        Some(_) => "uint64_t",
    };
    let parameters = signature.parameters.iter().map(|p| parameter(library, p));
    format!(
        "{result} {}_{name}({})",
        library.name,
        parameters.format(", ")
    )
}

/// The prototypes of a function's routines, where they have names of their own.
fn routine_prototypes(library: &Library, function: &Function) -> String {
    let routines = function.assembly.routines().into_iter();
    let named = routines.filter(|(suffix, _)| !suffix.is_empty() || !function.public);
    let names = named.map(|(suffix, _)| format!("{}{suffix}", function.name));
    let signature = &function.contract.signature;
    names
        .map(|name| prototype(library, &name, signature) + ";\n")
        .collect()
}

fn declaration(library: &Library, function: &Function) -> String {
    let upper = library.name.to_uppercase();
    let prototype = prototype(library, &function.name, &function.contract.signature);
    let comment = block_comment(&describe::function(library, function));
    match routine_prototypes(library, function).as_str() {
        "" => format!("{comment}{upper}_API {prototype};\n"),
        routines => {
            format!("{comment}{upper}_API {prototype};\n#ifdef {upper}_ASM\n{routines}#endif\n")
        }
    }
}

fn definition(library: &Library, function: &Function) -> String {
    let (name, upper) = (&library.name, library.name.to_uppercase());
    let signature = &function.contract.signature;
    let linkage = if function.public {
        format!("{upper}_API")
    } else {
        "static".to_owned()
    };
    let head = format!(
        "{linkage} {} {{\n",
        prototype(library, &function.name, signature)
    );
    let portable = format!("{head}{}}}\n", prefixed("  ", body(library, function)));
    let mut native = match function.public {
        true => String::new(),
        false => routine_prototypes(library, function),
    };
    match function.assembly.routines().len() {
        0 => return portable,
        1 => {}
        _ => {
            let arguments = signature
                .parameters
                .iter()
                .map(|p| parameter_name(&p.name))
                .join(", ");
            let call = |suffix| format!("{name}_{}_{suffix}({arguments})", function.name);
            let keyword = if signature.returns.is_some() {
                "return "
            } else {
                ""
            };
            let (adx, baseline) = (call("adx"), call("baseline"));
            native += &format!("{head}  {keyword}{name}_has_adx() ? {adx} : {baseline};\n}}\n");
        }
    }
    match native.as_str() {
        "" => format!("#ifndef {upper}_ASM\n{portable}#endif\n"),
        _ => format!("#ifdef {upper}_ASM\n{native}#else\n{portable}#endif\n"),
    }
}

fn body(library: &Library, function: &Function) -> Vec<String> {
    let signature = &function.contract.signature;
    let name = |index: usize| parameter_name(&signature.parameters[index].name);
    let cell = |(index, cell): (usize, usize)| match &signature.parameters[index].passing {
        Passing::Scalar(_) => name(index),
        array if library.is_element(array) => format!("{}->limb[{cell}]", name(index)),
        _ => format!("{}[{cell}]", name(index)),
    };
    let dialect = C {
        prefix: &library.name,
    };
    let body = Body::new(&dialect, &function.program, signature, &cell);
    let unused = body
        .unused_parameters()
        .into_iter()
        .map(|i| format!("(void){};", name(i)));
    let returned = |value: &str| match signature.returns {
        Some(32) => format!("(int){value}"),
        _ => value.to_owned(),
    };
    unused.chain(body.lines(returned)).collect()
}
