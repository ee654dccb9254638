//! A function's declaration in C, with the types that it needs.
//!
//! Debug information holds the source's own types. Without it, the declaration is made from the
//! IR's types, and every pointer is `void *`.

mod layout;

use std::collections::HashSet;

use self::layout::Layout;
use crate::metadata::{Metadata, Node};
use crate::{Function, MAX_NESTING, Module, Type};

/// The most types that one declaration may visit.
const MAX_STEPS: usize = 20_000;

/// The types of `<stdint.h>` and `<stddef.h>`, less their sign and their `_t`.
const STANDARD: [&str; 17] = [
    "int8",
    "int16",
    "int32",
    "int64",
    "int_least8",
    "int_least16",
    "int_least32",
    "int_least64",
    "int_fast8",
    "int_fast16",
    "int_fast32",
    "int_fast64",
    "intptr",
    "intmax",
    "size",
    "ptrdiff",
    "wchar",
];

/// What a header needs to declare a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    /// The `#include` lines and type definitions. Guards let several headers define one type.
    pub preamble: String,
    /// The declaration, without its semicolon.
    pub prototype: String,
}

/// Whether C takes `name` as an identifier, keywords aside.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

impl Module {
    /// The declaration of `function`, which compiles by itself if the function's name is an identifier.
    pub fn declaration(&self, function: &Function) -> Declaration {
        let mut printer = Printer::new(&self.metadata);
        let prototype = printer.prototype(function).unwrap_or_else(|| {
            printer = Printer::new(&self.metadata);
            printer.prototype_from_ir(function)
        });
        let vectors = if printer.vectors {
            "#include <immintrin.h>\n"
        } else {
            ""
        };
        let definitions: String = printer
            .definitions
            .iter()
            .map(|text| format!("\n{text}\n"))
            .collect();
        Declaration {
            preamble: format!("{vectors}#include <stddef.h>\n#include <stdint.h>\n{definitions}"),
            prototype,
        }
    }

    /// The name of parameter `index`, as [`Module::declaration`] has it where it has one.
    pub fn parameter_name(&self, function: &Function, index: usize) -> String {
        let name = function.parameters[index].name.replace(".coerce", "_");
        let is_from_c = Printer::new(&self.metadata).signature(function).is_some();
        if is_from_c && is_identifier(&name) {
            name
        } else {
            format!("arg{}", index + 1)
        }
    }

    /// The bytes in the type that the source's parameter `index` points to, where debug information says.
    pub fn pointee_size(&self, function: &Function, index: usize) -> Option<u64> {
        let printer = Printer::new(&self.metadata);
        let types = self.metadata.list(&printer.signature(function)?.1, "types");
        if types.len() != function.parameters.len() + 1 {
            return None;
        }
        let (_, pointer) = printer.underlying((*types.get(index + 1)?)?)?;
        let (_, pointee) = printer.underlying(pointer.reference("baseType")?)?;
        Some(pointee.number("size")? / 8)
    }
}

struct Printer<'a> {
    metadata: &'a Metadata,
    definitions: Vec<String>,
    /// The first line of each definition so far.
    defined: HashSet<String>,
    vectors: bool,
    depth: usize,
    steps: usize,
}

fn joined(left: &str, right: &str) -> String {
    format!("{left} {right}").trim_end().to_owned()
}

/// A declarator to which `[]` or `()` can be added.
fn bound(declarator: &str) -> String {
    if declarator.starts_with('*') {
        format!("({declarator})")
    } else {
        declarator.into()
    }
}

fn name_of(node: &Node<'_>) -> Option<String> {
    node.text("name").filter(|name| is_identifier(name))
}

impl<'a> Printer<'a> {
    fn new(metadata: &'a Metadata) -> Printer<'a> {
        Printer {
            metadata,
            definitions: Vec::new(),
            defined: HashSet::new(),
            vectors: false,
            depth: 0,
            steps: 0,
        }
    }

    /// The subprogram of a function that was written in C, and its type.
    fn signature(&self, function: &Function) -> Option<(Node<'a>, Node<'a>)> {
        let subprogram = self.metadata.node(function.subprogram?)?;
        let language = self
            .metadata
            .node(subprogram.reference("unit")?)?
            .word("language")?;
        let is_c = language.starts_with("DW_LANG_C") && !language.contains("plus");
        let signature = self.metadata.node(subprogram.reference("type")?)?;
        is_c.then_some((subprogram, signature))
    }

    fn prototype(&mut self, function: &Function) -> Option<String> {
        let (subprogram, signature) = self.signature(function)?;
        let variables = self.metadata.list(&subprogram, "retainedNodes");
        let named = variables.iter().filter_map(|id| {
            let variable = self.metadata.node((*id)?)?;
            Some((variable.number("arg")?, name_of(&variable)?))
        });
        self.function(&signature, &function.name, &named.collect::<Vec<_>>(), true)
    }

    fn function(
        &mut self,
        signature: &Node<'_>,
        declarator: &str,
        names: &[(u64, String)],
        whole: bool,
    ) -> Option<String> {
        let types = self.metadata.list(signature, "types");
        let (result, parameters) = types.split_first()?;
        let mut list = Vec::new();
        for (ty, position) in parameters.iter().zip(1..) {
            let name = names
                .iter()
                .find(|entry| entry.0 == position)
                .map_or("", |entry| &entry.1);
            list.push(if ty.is_some() {
                self.declare(*ty, name, whole)?
            } else {
                "...".into()
            });
        }
        let list = if list.is_empty() || list == ["..."] {
            "void".into()
        } else {
            list.join(", ")
        };
        self.declare(*result, &format!("{}({list})", bound(declarator)), whole)
    }

    /// The type behind typedefs and qualifiers.
    fn underlying(&self, mut id: u32) -> Option<(u32, Node<'a>)> {
        for _ in 0..MAX_NESTING {
            let node = self.metadata.node(id)?;
            if node.kind != "DIDerivedType" || node.word("tag") == Some("DW_TAG_pointer_type") {
                return Some((id, node));
            }
            id = node.reference("baseType")?;
        }
        None
    }

    /// Declares `declarator` to have type `ty`. With `whole`, the structures that it names are defined.
    fn declare(&mut self, ty: Option<u32>, declarator: &str, whole: bool) -> Option<String> {
        let Some(id) = ty else {
            return Some(joined("void", declarator));
        };
        self.steps += 1;
        if self.depth >= MAX_NESTING || self.steps > MAX_STEPS {
            return None;
        }
        self.depth += 1;
        let text = self.declare_node(&self.metadata.node(id)?, declarator, whole);
        self.depth -= 1;
        text
    }

    fn declare_node(&mut self, node: &Node<'_>, declarator: &str, whole: bool) -> Option<String> {
        let base = node.reference("baseType");
        match node.kind {
            "DIBasicType" => {
                let name = node
                    .text("name")
                    .filter(|name| name.split(' ').all(is_identifier))
                    // Debug information leaves out the width.
                    .filter(|name| !name.contains("_BitInt"))?;
                return Some(joined(&name, declarator));
            }
            "DISubroutineType" => return self.function(node, declarator, &[], false),
            _ => {}
        }
        match node.word("tag")?.strip_prefix("DW_TAG_")? {
            "pointer_type" => self.declare(base, &format!("*{declarator}"), whole),
            "const_type" => self.qualified("const", base, declarator, whole),
            "volatile_type" => self.qualified("volatile", base, declarator, whole),
            "restrict_type" => self.qualified("__restrict", base, declarator, whole),
            "typedef" => Some(joined(&self.typedef(node, whole)?, declarator)),
            "array_type" if node.has_flag("DIFlagVector") => {
                let lane = self.declare(base, "", true)?;
                Some(joined(
                    &format!(
                        "{lane} __attribute__((vector_size({})))",
                        node.number("size")? / 8
                    ),
                    declarator,
                ))
            }
            "array_type" => {
                let mut declarator = bound(declarator);
                for range in self.metadata.list(node, "elements") {
                    let count = self.metadata.node(range?)?.number("count");
                    declarator +=
                        &format!("[{}]", count.map(|n| n.to_string()).unwrap_or_default());
                }
                self.declare(base, &declarator, true)
            }
            "structure_type" => Some(joined(&self.composite("struct", node, whole)?, declarator)),
            "union_type" => Some(joined(&self.composite("union", node, whole)?, declarator)),
            "enumeration_type" => self.declare(base, declarator, whole),
            _ => None,
        }
    }

    fn qualified(
        &mut self,
        qualifier: &str,
        base: Option<u32>,
        declarator: &str,
        whole: bool,
    ) -> Option<String> {
        let tag = base.and_then(|id| self.metadata.node(id)?.word("tag"));
        if matches!(tag, Some("DW_TAG_pointer_type" | "DW_TAG_restrict_type")) {
            return self.declare(base, &joined(qualifier, declarator), whole);
        }
        Some(joined(qualifier, &self.declare(base, declarator, whole)?))
    }

    fn define(&mut self, guard: &str, text: &str) {
        self.definitions.push(format!(
            "#ifndef LIMBSMITH_{guard}\n#define LIMBSMITH_{guard}\n{text};\n#endif"
        ));
    }

    fn typedef(&mut self, node: &Node<'_>, whole: bool) -> Option<String> {
        let (name, base) = (name_of(node)?, node.reference("baseType"));
        let stem = name
            .strip_suffix("_t")
            .map(|stem| stem.trim_start_matches('u'));
        let is_vector = ["__m64", "__m128", "__m256", "__m512"]
            .iter()
            .any(|prefix| name.starts_with(prefix));
        self.vectors |= is_vector;
        if is_vector
            || stem.is_some_and(|stem| STANDARD.contains(&stem))
            || matches!(&*name, "__int128_t" | "__uint128_t")
        {
            return Some(name);
        }
        // The name comes before the structure's members, which may use it.
        if self.defined.insert(name.clone()) {
            let text = self.declare(base, &name, false)?;
            let aligned = node
                .number("align")
                .map(|bits| format!(" __attribute__((aligned({})))", bits / 8));
            self.define(
                &format!("TYPE_{name}"),
                &format!("typedef {text}{}", aligned.unwrap_or_default()),
            );
        }
        if let Some((id, target)) = base.and_then(|id| self.underlying(id))
            && whole
            && name_of(&target).is_some()
        {
            self.declare(Some(id), "", true)?;
        }
        Some(name)
    }

    fn composite(&mut self, keyword: &str, node: &Node<'_>, whole: bool) -> Option<String> {
        let Some(name) = name_of(node) else {
            return Some(joined(keyword, &self.members(node)?));
        };
        let head = format!("{keyword} {name}");
        if self.defined.insert(head.clone()) {
            self.definitions.push(format!("{head};"));
        }
        if whole && !node.has_flag("DIFlagFwdDecl") && self.defined.insert(format!("{head} {{")) {
            let members = self.members(node)?;
            self.define(&format!("TAG_{name}"), &joined(&head, &members));
        }
        Some(head)
    }

    fn members(&mut self, node: &Node<'_>) -> Option<String> {
        let (mut text, layout) = (String::from("{\n"), Layout::of(self, node)?);
        let aligned = |node: &Node<'_>| {
            node.number("align")
                .map(|bits| format!(" __attribute__((aligned({})))", bits / 8))
                .unwrap_or_default()
        };
        let members = self.metadata.list(node, "elements");
        for (id, filler) in members.into_iter().zip(&layout.fillers) {
            text += filler;
            let member = self.metadata.node(id?)?;
            let ty = member.reference("baseType")?;
            let by_value = self.underlying(ty)?.1.word("tag") != Some("DW_TAG_pointer_type");
            let mut line =
                self.declare(Some(ty), &name_of(&member).unwrap_or_default(), by_value)?;
            if member.has_flag("DIFlagBitField") {
                line += &format!(" : {}", member.number("size")?);
            }
            text += &format!(
                "    {}{};\n",
                line.replace('\n', "\n    "),
                aligned(&member)
            );
        }
        Some(format!(
            "{text}{}}}{}{}",
            layout.fillers.last()?,
            if layout.is_packed {
                " __attribute__((packed))"
            } else {
                ""
            },
            aligned(node)
        ))
    }

    fn prototype_from_ir(&mut self, function: &Function) -> String {
        let mut list = Vec::new();
        for (index, parameter) in function.parameters.iter().enumerate() {
            let attributes = &parameter.attributes;
            let name = format!("arg{}", index + 1);
            list.push(match (&parameter.ty, &attributes.byval) {
                (_, Some(copied)) => joined(&self.type_from_ir(copied, false), &name),
                (Type::Pointer, None) => {
                    let constant = if attributes.readonly { "const " } else { "" };
                    format!(
                        "{constant}void *{}{name}",
                        if attributes.noalias {
                            "__restrict "
                        } else {
                            ""
                        }
                    )
                }
                (ty, None) => joined(&self.type_from_ir(ty, attributes.signext), &name),
            });
        }
        list.extend(function.variadic.then(|| "...".to_owned()));
        let list = if list.is_empty() {
            "void".into()
        } else {
            list.join(", ")
        };
        format!(
            "{} {}({list})",
            self.type_from_ir(&function.result, function.result_attributes.signext),
            function.name
        )
    }

    fn type_from_ir(&mut self, ty: &Type, signed: bool) -> String {
        match ty {
            Type::Void => "void".into(),
            Type::Int(1) => "_Bool".into(),
            Type::Int(bits @ ..=64) => format!(
                "{}int{}_t",
                if signed { "" } else { "u" },
                bits.next_power_of_two().max(8)
            ),
            Type::Int(_) => "unsigned __int128".into(),
            Type::Float(32) => "float".into(),
            Type::Float(64) => "double".into(),
            Type::Float(_) => "long double".into(),
            Type::Pointer | Type::Other(_) => "void *".into(),
            Type::Vector(..) => {
                self.vectors = true;
                format!("__m{}i", ty.bits().max(128))
            }
            Type::Array(..) | Type::Struct(_) => {
                let words = ty.size().div_ceil(8);
                let name = format!("limbsmith_words{words}");
                if self.defined.insert(name.clone()) {
                    self.define(
                        &format!("TYPE_{name}"),
                        &format!("typedef struct {{ uint64_t word[{words}]; }} {name}"),
                    );
                }
                name
            }
        }
    }
}
