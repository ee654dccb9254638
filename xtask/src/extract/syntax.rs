//! The ML syntax tree of Coq's `Extraction Language JSON`, and the Rust spelling of its names.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

/// A global name, `File.name` or `File.Module.name`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Name(pub String);

#[derive(Clone, Deserialize)]
#[serde(tag = "what")]
pub enum Type {
    #[serde(rename = "type:arrow")]
    Arrow { left: Box<Type>, right: Box<Type> },
    #[serde(rename = "type:glob")]
    Global { name: Name, args: Vec<Type> },
    #[serde(rename = "type:var")]
    Parameter { name: String },
    #[serde(rename = "type:varidx")]
    Variable { name: usize },
    #[serde(rename = "type:dummy")]
    Erased,
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Deserialize)]
#[serde(tag = "what")]
pub enum Expr {
    #[serde(rename = "expr:rel")]
    Local { name: String },
    #[serde(rename = "expr:global")]
    Global { name: Name },
    #[serde(rename = "expr:apply")]
    Apply { func: Box<Expr>, args: Vec<Expr> },
    #[serde(rename = "expr:lambda")]
    Lambda {
        argnames: Vec<String>,
        body: Box<Expr>,
    },
    #[serde(rename = "expr:let")]
    Let {
        name: String,
        nameval: Box<Expr>,
        body: Box<Expr>,
    },
    #[serde(rename = "expr:constructor")]
    Construct { name: Name, args: Vec<Expr> },
    #[serde(rename = "expr:case")]
    Match { expr: Box<Expr>, cases: Vec<Arm> },
    #[serde(rename = "expr:fix")]
    Fix { funcs: Vec<LocalFix> },
    #[serde(rename = "expr:dummy")]
    Erased,
    #[serde(rename = "expr:exception")]
    Absurd,
    /// Casts and axioms.
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Deserialize)]
pub struct Arm {
    pub pat: Pattern,
    pub body: Expr,
}

#[derive(Clone, Deserialize)]
#[serde(tag = "what")]
pub enum Pattern {
    #[serde(rename = "pat:constructor")]
    Construct { name: Name, argnames: Vec<String> },
    #[serde(rename = "pat:rel")]
    Bind { name: String },
    #[serde(rename = "pat:wild")]
    Any,
}

#[derive(Clone, Deserialize)]
pub struct LocalFix {
    pub name: String,
    pub body: Expr,
}

#[derive(Deserialize)]
pub struct Inductive {
    pub name: Name,
    pub argnames: Vec<String>,
    pub constructors: Vec<Constructor>,
}

#[derive(Deserialize)]
pub struct Constructor {
    pub name: Name,
    pub argtypes: Vec<Type>,
}

#[derive(Deserialize)]
pub struct Alias {
    pub name: Name,
    pub argnames: Vec<String>,
    pub value: Type,
}

#[derive(Deserialize)]
pub struct Function {
    pub name: Name,
    pub r#type: Type,
    pub value: Expr,
}

#[derive(Deserialize)]
#[serde(tag = "what")]
pub enum Item {
    #[serde(rename = "decl:ind")]
    Inductive(Inductive),
    #[serde(rename = "decl:type")]
    Alias(Alias),
    #[serde(rename = "decl:term", alias = "fixgroup:item")]
    Function(Function),
}

#[derive(Default)]
pub struct Program {
    pub items: BTreeMap<Name, Item>,
    /// The type of each constructor.
    pub owners: BTreeMap<Name, Name>,
    /// The field names of each record.
    pub fields: BTreeMap<Name, Vec<String>>,
    /// The full Coq path of each of the project's own modules.
    pub paths: BTreeMap<String, String>,
}

impl Program {
    pub fn add_module(&mut self, module: &str, json: &str) -> serde_json::Result<()> {
        let mut reader = serde_json::Deserializer::from_str(json);
        reader.disable_recursion_limit();
        let mut tree = Value::deserialize(&mut reader)?["declarations"].take();
        qualify(module, &mut tree);
        for declaration in tree.as_array().into_iter().flatten() {
            let group = declaration["fixlist"].as_array();
            for item in group.map_or(std::slice::from_ref(declaration), Vec::as_slice) {
                let name = Name::deserialize(&item["name"])?;
                let item = Item::deserialize(item)?;
                if let Item::Inductive(inductive) = &item {
                    let constructors = inductive.constructors.iter();
                    (self.owners).extend(constructors.map(|c| (c.name.clone(), name.clone())));
                }
                self.items.insert(name, item);
            }
        }
        Ok(())
    }

    pub fn coq_module<'a>(&'a self, name: &'a Name) -> &'a str {
        let path = self.paths.get(name.module());
        path.map_or(name.module(), String::as_str)
    }
}

/// Coq leaves a module's own top-level names unqualified.
fn qualify(module: &str, tree: &mut Value) {
    match tree {
        Value::Array(parts) => parts.iter_mut().for_each(|part| qualify(module, part)),
        Value::Object(node) => {
            let what = node.get("what").and_then(Value::as_str).unwrap_or_default();
            let local = ["expr:rel", "pat:rel", "expr:let", "fix:item", "type:var"].contains(&what);
            if let Some(Value::String(name)) = node.get_mut("name")
                && !local
                && !name.contains('.')
            {
                *name = format!("{module}.{name}");
            }
            node.values_mut().for_each(|part| qualify(module, part));
        }
        _ => {}
    }
}

impl Expr {
    /// The parameters of a function, and its body.
    pub fn under_lambdas(&self) -> (Vec<String>, &Expr) {
        let Expr::Lambda { argnames, body } = self else {
            return (Vec::new(), self);
        };
        let (rest, body) = body.under_lambdas();
        ([argnames.clone(), rest].concat(), body)
    }

    /// How often the variable occurs, along the path on which it occurs most.
    pub fn uses(&self, variable: &str) -> usize {
        let uses = |expr: &Expr| expr.uses(variable);
        match self {
            Expr::Local { name } => usize::from(name == variable),
            Expr::Apply { func, args } => uses(func) + args.iter().map(uses).sum::<usize>(),
            Expr::Lambda { body, .. } => uses(body),
            Expr::Let { nameval, body, .. } => uses(nameval) + uses(body),
            Expr::Construct { args, .. } => args.iter().map(uses).sum(),
            Expr::Match { expr, cases } => {
                uses(expr) + cases.iter().map(|arm| uses(&arm.body)).max().unwrap_or(0)
            }
            Expr::Fix { funcs } => funcs.iter().map(|fix| uses(&fix.body)).sum(),
            Expr::Global { .. } | Expr::Erased | Expr::Absurd | Expr::Unknown => 0,
        }
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(out)
    }
}

impl Name {
    pub fn module(&self) -> &str {
        self.0.split('.').next().unwrap_or_default()
    }

    /// The name within its file, without the prefix by which extraction fixes its letter case.
    pub fn in_module(&self) -> String {
        let parts = self.0.split('.').skip(1);
        let parts = parts.map(|part| part.trim_start_matches("Coq_").trim_start_matches("coq_"));
        parts.collect::<Vec<_>>().join(".")
    }

    pub fn rust_module(&self) -> String {
        identifier(&snake_case(self.module()))
    }

    pub fn rust_function(&self) -> String {
        identifier(&snake_case(&self.in_module().replace('.', "_")))
    }

    pub fn rust_type(&self) -> String {
        camel_case(&self.in_module())
    }

    pub fn rust_variant(&self) -> String {
        camel_case(self.in_module().rsplit('.').next().unwrap_or_default())
    }
}

const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
    ref return static struct trait true try type typeof unsafe unsized use virtual where while yield";

/// Keeps distinct names distinct, since extraction reserves names with two underscores in a row.
pub fn identifier(name: &str) -> String {
    match name {
        "self" | "Self" | "super" | "crate" => format!("{name}__k"),
        _ if KEYWORDS.split(' ').any(|keyword| keyword == name) => format!("r#{name}"),
        _ => name.replace('\'', "__"),
    }
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for (before, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
        if before.is_lowercase() && letter.is_uppercase() {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

fn camel_case(name: &str) -> String {
    let capitalize = |word: &str| {
        let mut letters = word.chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        first.chain(letters).collect::<String>()
    };
    identifier(&name.split(['_', '.']).map(capitalize).collect::<String>())
}
