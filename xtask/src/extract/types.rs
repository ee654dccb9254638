//! Types in Rust.
//!
//! A record becomes a struct and any other inductive type an enum. A field through which a type
//! contains itself lies behind an `Rc`, so cloning a value takes time bounded by its type.

use std::collections::BTreeSet;

use super::syntax::{Alias, Constructor, Inductive, Item, Name, Program, Type, identifier};
use super::{Translated, native};

/// Prints one declaration.
pub struct Printer<'a> {
    pub program: &'a Program,
    /// The declarations that it mentions.
    pub used: Vec<&'a Name>,
    /// The type variables that it mentions.
    pub generics: BTreeSet<usize>,
    /// How many local names it has made up.
    pub fresh: usize,
}

/// How a constructor is spelled.
pub struct Shape {
    /// Its path in an expression or a pattern.
    path: String,
    /// The names of the fields, if it builds a record.
    labels: Option<Vec<String>>,
    /// Which fields lie behind an `Rc`.
    pub shared: Vec<bool>,
}

impl Shape {
    pub fn with(&self, fields: &[String]) -> String {
        let path = &self.path;
        match &self.labels {
            _ if fields.is_empty() => path.clone(),
            None => format!("{path}({})", fields.join(", ")),
            Some(labels) => {
                let label = |(label, field)| format!("{label}: {field}");
                let fields: Vec<_> = labels.iter().zip(fields).map(label).collect();
                format!("{path} {{ {} }}", fields.join(", "))
            }
        }
    }
}

impl<'a> Printer<'a> {
    pub fn new(program: &'a Program) -> Self {
        Printer {
            program,
            used: Vec::new(),
            generics: BTreeSet::new(),
            fresh: 0,
        }
    }

    pub fn item(&mut self, name: &Name) -> Translated<&'a Item> {
        let found = self.program.items.get_key_value(name);
        let (name, item) = found.ok_or(format!("{name}, from a functor or a module alias"))?;
        self.used.push(name);
        Ok(item)
    }

    pub fn rust_type(&mut self, of: &Type) -> Translated {
        Ok(match of {
            Type::Arrow { left, right } => {
                format!("Fun<{}, {}>", self.rust_type(left)?, self.rust_type(right)?)
            }
            Type::Global { name, args } => {
                let args: Translated<Vec<_>> = args.iter().map(|arg| self.rust_type(arg)).collect();
                if let Some(template) = native::type_template(name) {
                    return Ok(template.replace('#', &args?.join(", ")));
                }
                self.item(name)?;
                format!(
                    "{}::{}{}",
                    name.rust_module(),
                    name.rust_type(),
                    angled(args?)
                )
            }
            Type::Parameter { name } => format!("T{}", identifier(name)),
            Type::Variable { name } => {
                self.generics.insert(*name);
                format!("T{name}")
            }
            Type::Erased => "()".to_owned(),
            Type::Unknown => return Err("a dependent type".to_owned()),
        })
    }

    /// The parameter and result of a function type, seen through aliases.
    pub fn arrow(&self, of: &Type) -> Option<(Type, Type)> {
        match of {
            Type::Arrow { left, right } => Some((*left.clone(), *right.clone())),
            Type::Global { name, args } => match self.program.items.get(name)? {
                Item::Alias(alias) => self.arrow(&substitute(&alias.value, &alias.argnames, args)),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn alias(&mut self, alias: &Alias) -> Translated {
        let (name, value) = (alias.name.rust_type(), self.rust_type(&alias.value)?);
        Ok(format!(
            "pub type {name}{} = {value};",
            parameters(&alias.argnames, "")
        ))
    }

    pub fn inductive(&mut self, inductive: &Inductive) -> Translated {
        let name = inductive.name.rust_type() + &parameters(&inductive.argnames, "");
        let (mut variants, mut arms) = (String::new(), String::new());
        for constructor in &inductive.constructors {
            let shape = self.shape(&constructor.name)?;
            let mut fields = Vec::new();
            for (field, shared) in constructor.argtypes.iter().zip(&shape.shared) {
                let field = self.rust_type(field)?;
                fields.push(if *shared {
                    format!("Rc<{field}>")
                } else {
                    field
                });
            }
            arms += &self.term_arm(inductive, constructor, &shape);
            if let Some(labels) = &shape.labels {
                let field = |(label, field)| format!("pub {label}: {field},\n");
                variants.extend(labels.iter().zip(fields).map(field));
            } else {
                let path = constructor.name.rust_variant();
                variants += &(Shape { path, ..shape }.with(&fields) + ",\n");
            }
        }
        let keyword = if self.labels(inductive).is_some() {
            "struct"
        } else {
            "enum"
        };
        let plain = inductive.constructors.iter().all(|c| c.argtypes.is_empty());
        let more = if plain {
            ", Copy, Hash, PartialOrd, Ord"
        } else {
            ""
        };
        let bounds = parameters(&inductive.argnames, ": Term");
        Ok(format!(
            "#[derive(Clone, Debug, PartialEq, Eq{more})]\npub {keyword} {name} {{\n{variants}}}\n\
             impl{bounds} Term for {name} {{\nfn write(&self, out: &mut String) {{\n\
             match *self {{\n{arms}}}\n}}\n}}"
        ))
    }

    /// The arm that prints a constructor's values as Coq terms.
    fn term_arm(&self, inductive: &Inductive, constructor: &Constructor, shape: &Shape) -> String {
        let fields = |prefix: &str| {
            let field = |index| format!("{prefix}x{index}");
            (0..shape.shared.len()).map(field).collect::<Vec<_>>()
        };
        let name = &constructor.name;
        let head = format!("{}.{}", self.program.coq_module(name), name.in_module());
        let holes = " _".repeat(inductive.argnames.len());
        let (pattern, fields) = (shape.with(&fields("ref ")), fields("").join(", "));
        format!("{pattern} => write_application(out, \"@{head}{holes}\", &[{fields}]),\n")
    }

    pub fn shape(&mut self, constructor: &Name) -> Translated<Shape> {
        let unknown = || format!("the unknown constructor {constructor}");
        let owner = self.program.owners.get(constructor).ok_or_else(unknown)?;
        let Item::Inductive(inductive) = self.item(owner)? else {
            return Err(unknown());
        };
        let mut all = inductive.constructors.iter();
        let fields = &all
            .find(|c| c.name == *constructor)
            .ok_or_else(unknown)?
            .argtypes;
        let labels = self.labels(inductive);
        let mut path = format!("{}::{}", owner.rust_module(), owner.rust_type());
        if labels.is_none() {
            path += &format!("::{}", constructor.rust_variant());
        }
        let shared = |field| self.contains(field, owner, &mut BTreeSet::new());
        let shared = fields.iter().map(shared).collect();
        Ok(Shape {
            path,
            labels,
            shared,
        })
    }

    /// A record's field names, unless extraction has erased some of its fields.
    fn labels(&self, inductive: &Inductive) -> Option<Vec<String>> {
        let key = Name(format!(
            "{}.{}",
            inductive.name.module(),
            inductive.name.in_module()
        ));
        let labels = self.program.fields.get(&key)?;
        matches!(&inductive.constructors[..], [only] if only.argtypes.len() == labels.len())
            .then(|| labels.iter().map(|label| identifier(label)).collect())
    }

    /// Whether a value of type `outer` may hold an `inner` other than in a list or a closure.
    fn contains(&self, outer: &Type, inner: &Name, seen: &mut BTreeSet<Name>) -> bool {
        let Type::Global { name, args } = outer else {
            return false;
        };
        let mut parts: Vec<&Type> = args.iter().collect();
        match self.program.items.get(name) {
            _ if name.0 == "Datatypes.list" => return false,
            _ if name == inner => return true,
            _ if !seen.insert(name.clone()) => {}
            Some(Item::Alias(alias)) => parts.push(&alias.value),
            Some(Item::Inductive(inductive)) => {
                parts.extend(inductive.constructors.iter().flat_map(|c| &c.argtypes));
            }
            _ => {}
        }
        parts.iter().any(|part| self.contains(part, inner, seen))
    }
}

fn substitute(body: &Type, names: &[String], values: &[Type]) -> Type {
    let inside = |part: &Type| substitute(part, names, values);
    match body {
        Type::Arrow { left, right } => Type::Arrow {
            left: inside(left).into(),
            right: inside(right).into(),
        },
        Type::Global { name, args } => Type::Global {
            name: name.clone(),
            args: args.iter().map(inside).collect(),
        },
        Type::Parameter { name } => {
            let index = names.iter().position(|other| other == name);
            index.map_or(Type::Unknown, |index| values[index].clone())
        }
        _ => body.clone(),
    }
}

fn parameters(names: &[String], bound: &str) -> String {
    let parameter = |name: &String| format!("T{}{bound}", identifier(name));
    angled(names.iter().map(parameter).collect())
}

pub fn angled(parts: Vec<String>) -> String {
    if parts.is_empty() {
        String::new()
    } else {
        format!("<{}>", parts.join(", "))
    }
}
