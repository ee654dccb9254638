//! Terms in Rust.
//!
//! A function borrows its arguments and returns an owned value, so reading a structure costs no
//! reference counting. A function used as a value is a curried `Fun`, and a local fixpoint is a
//! `Fix`; both own what they capture. Calls of a function to itself in tail position become a loop.
//! Whether a variable is moved, lent or cloned affects only speed, and rustc checks each choice.

use std::collections::BTreeMap;

use super::syntax::{Arm, Expr, Function, Item, Name, Pattern, Type, identifier};
use super::types::{Printer, angled};
use super::{Translated, native};

/// How a Rust variable holds its value.
#[derive(Clone, Copy, Default)]
struct Variable {
    borrowed: bool,
    /// It is behind an `Rc`.
    shared: bool,
    /// It is owned, and no path uses it twice.
    movable: bool,
    /// Its arity, if it is a `Fix`.
    fix: Option<usize>,
}

type Scope = BTreeMap<String, Variable>;

/// The function whose tail calls are being turned into a loop.
struct Loop<'e> {
    callee: &'e Expr,
    /// Which parameters stay references.
    borrowed: Vec<bool>,
}

impl Printer<'_> {
    pub fn function(&mut self, function: &Function) -> Translated {
        let (mut names, body) = function.value.under_lambdas();
        let extra = self.fresh_names(arity(function) - names.len());
        let body = apply(body.clone(), extra.iter().map(|name| local(name)).collect());
        names.extend(extra);
        let (mut parameters, mut result) = (Vec::new(), function.r#type.clone());
        for name in &names {
            let (parameter, rest) = self.arrow(&result).ok_or("a dependent type")?;
            parameters.push(format!(
                "{}: &{}",
                identifier(name),
                self.rust_type(&parameter)?
            ));
            result = rest;
        }
        let result = self.rust_type(&result)?;
        let callee = Expr::Global {
            name: function.name.clone(),
        };
        let mut code = self.body(&callee, &names, true, &body, &Scope::new())?;
        if names.is_empty() && self.generics.is_empty() && native::numeral(&body).is_none() {
            code = format!(
                "thread_local!(static VALUE: {result} = {code});\nVALUE.with(Clone::clone)"
            );
        }
        let generics = self
            .generics
            .iter()
            .map(|i| format!("T{i}: Clone + 'static"));
        let (generics, parameters) = (angled(generics.collect()), parameters.join(", "));
        let name = function.name.rust_function();
        Ok(format!(
            "pub fn {name}{generics}({parameters}) -> {result} {{\n{code}\n}}"
        ))
    }

    /// The body of `callee`, whose parameters arrive all `lent` or all owned.
    fn body(
        &mut self,
        callee: &Expr,
        names: &[String],
        lent: bool,
        body: &Expr,
        outer: &Scope,
    ) -> Translated {
        let mut scope = outer.clone();
        let calls = tail_calls(callee, names.len(), body, &BTreeMap::new());
        let (mut setup, mut state, mut borrowed) = (String::new(), String::new(), Vec::new());
        for (index, name) in names.iter().enumerate() {
            // A parameter that is only ever replaced by a part of itself can stay a reference.
            let stays = lent && calls.iter().all(|call| call[index].as_ref() == Some(name));
            bind(&mut scope, name, stays, false, body);
            borrowed.push(stays);
            let name = identifier(name);
            state += &format!("{name}, ");
            if name != "_" {
                let start = if lent && !stays {
                    format!("Clone::clone({name})")
                } else {
                    name.clone()
                };
                setup += &format!("let mut {name} = {start};\n");
            }
        }
        if calls.is_empty() {
            return self.owned(body, &scope);
        }
        let step = self.term(body, &scope, Some(&Loop { callee, borrowed }))?;
        Ok(format!(
            "{setup}loop {{\nlet __next = {step};\n({state}) = __next;\n}}"
        ))
    }

    fn owned(&mut self, expr: &Expr, scope: &Scope) -> Translated {
        self.term(expr, scope, None)
    }

    fn borrowed(&mut self, expr: &Expr, scope: &Scope) -> Translated {
        match expr {
            Expr::Local { name } if scope[name].fix.is_none() => Ok(lend(name, scope)),
            Expr::Match {
                expr: record,
                cases,
            } if is_place(expr, scope) => {
                let (pattern, inner) = self.pattern(&cases[0], true, scope)?;
                let field = self.borrowed(&cases[0].body, &inner)?;
                Ok(format!(
                    "(match {} {{ {pattern} => {field} }})",
                    self.borrowed(record, scope)?
                ))
            }
            _ => Ok(format!("&{}", self.owned(expr, scope)?)),
        }
    }

    /// An owned value; or, within a loop, the next parameters unless the code returns.
    fn term(&mut self, expr: &Expr, scope: &Scope, within: Option<&Loop>) -> Translated {
        match (expr, within) {
            (
                Expr::Let {
                    name,
                    nameval,
                    body,
                },
                _,
            ) => {
                let mut inner = scope.clone();
                let lent = is_place(nameval, scope);
                bind(&mut inner, name, lent, false, body);
                let value = if let Expr::Fix { .. } = **nameval {
                    let (value, arity) = self.fix(nameval, scope)?;
                    inner.entry(name.clone()).or_default().fix = Some(arity);
                    value
                } else {
                    self.argument(nameval, lent, scope)?
                };
                let (name, body) = (identifier(name), self.term(body, &inner, within)?);
                Ok(format!("{{\nlet {name} = {value};\n{body}\n}}"))
            }
            (Expr::Match { expr, cases }, _) => self.matching(expr, cases, scope, within),
            (Expr::Apply { func, args }, Some(Loop { callee, borrowed }))
                if same(func, callee) && args.len() == borrowed.len() =>
            {
                let next = args.iter().zip(borrowed);
                let next = next.map(|(arg, &lent)| Ok(self.argument(arg, lent, scope)? + ", "));
                Ok(format!("({})", next.collect::<Translated>()?))
            }
            (_, Some(_)) => Ok(format!("return {}", self.owned(expr, scope)?)),
            (Expr::Local { name }, _) if scope[name].fix.is_none() => Ok(take(name, scope)),
            (Expr::Local { .. } | Expr::Global { .. } | Expr::Fix { .. }, _) => {
                self.call(expr, &[], scope)
            }
            (Expr::Apply { func, args }, _) => self.call(func, args, scope),
            (Expr::Lambda { argnames, body }, _) => {
                let Some((first, rest)) = argnames.split_first() else {
                    return self.owned(body, scope);
                };
                let (captures, mut inner) = capture(expr, scope);
                bind(&mut inner, first, true, false, body);
                let rest = Expr::Lambda {
                    argnames: rest.to_vec(),
                    body: body.clone(),
                };
                let (first, rest) = (identifier(first), self.owned(&rest, &inner)?);
                Ok(format!("{{\n{captures}Fun::new(move |{first}| {rest})\n}}"))
            }
            (Expr::Construct { name, args }, _) => match native::numeral(expr) {
                Some(value) => Ok(format!("Int::small({value})")),
                None => self.construct(name, args, scope),
            },
            (Expr::Erased, _) => Ok("()".to_owned()),
            (Expr::Absurd, _) => Ok("absurd()".to_owned()),
            (Expr::Unknown, _) => Err("an axiom or a dependently typed term".to_owned()),
        }
    }

    fn argument(&mut self, expr: &Expr, lent: bool, scope: &Scope) -> Translated {
        if lent {
            self.borrowed(expr, scope)
        } else {
            self.owned(expr, scope)
        }
    }

    fn arguments(&mut self, args: &[Expr], lent: bool, scope: &Scope) -> Translated {
        let args = args.iter().map(|arg| self.argument(arg, lent, scope));
        Ok(args.collect::<Translated<Vec<_>>>()?.join(", "))
    }

    fn construct(&mut self, name: &Name, args: &[Expr], scope: &Scope) -> Translated {
        if let Some((template, _)) = native::constructor(name) {
            return Ok(template.replace('#', &self.arguments(args, false, scope)?));
        }
        let shape = self.shape(name)?;
        let field = |(arg, shared): (&Expr, &bool)| match (arg, shared) {
            (Expr::Local { name }, true) if scope[name].shared => {
                Ok(format!("{}.clone()", identifier(name)))
            }
            (_, true) => Ok(format!("Rc::new({})", self.owned(arg, scope)?)),
            (_, false) => self.owned(arg, scope),
        };
        let fields: Translated<Vec<_>> = args.iter().zip(&shape.shared).map(field).collect();
        Ok(shape.with(&fields?))
    }

    fn call(&mut self, func: &Expr, args: &[Expr], scope: &Scope) -> Translated {
        let (callee, arity) = match func {
            Expr::Global { name } => self.global(name)?,
            Expr::Local { name } if scope[name].fix.is_some() => {
                (lend(name, scope), scope[name].fix.unwrap_or(0))
            }
            Expr::Fix { .. } => {
                let name = self.fresh_names(1).remove(0);
                let body = apply(local(&name), args.to_vec());
                return self.owned(&binding(&name, func.clone(), body), scope);
            }
            _ => {
                let (last, first) = args.split_last().ok_or("an empty application")?;
                let func = self.borrowed(&apply(func.clone(), first.to_vec()), scope)?;
                return Ok(format!(
                    "Fun::call({func}, {})",
                    self.borrowed(last, scope)?
                ));
            }
        };
        if args.len() < arity {
            let closure = self.partial(func, args, arity);
            return self.owned(&closure, scope);
        }
        let (direct, rest) = args.split_at(arity);
        let mut code = match func {
            Expr::Global { .. } => format!("{callee}({})", self.arguments(direct, true, scope)?),
            _ => format!(
                "Fix::call({callee}, ({},))",
                self.arguments(direct, false, scope)?
            ),
        };
        for arg in rest {
            code = format!("Fun::call(&{code}, {})", self.borrowed(arg, scope)?);
        }
        Ok(code)
    }

    fn global(&mut self, name: &Name) -> Translated<(String, usize)> {
        if let Some((method, arity)) = native::function(name) {
            return Ok((format!("Int::{method}"), arity));
        }
        let Item::Function(function) = self.item(name)? else {
            return Err(format!("the type {name} as a value"));
        };
        Ok((
            format!("{}::{}", name.rust_module(), name.rust_function()),
            arity(function),
        ))
    }

    /// Rewrites `f a` as `let x = a in fun y => f x y`.
    fn partial(&mut self, func: &Expr, args: &[Expr], arity: usize) -> Expr {
        let mut names = self.fresh_names(arity);
        let body = apply(func.clone(), names.iter().map(|name| local(name)).collect()).into();
        let closure = Expr::Lambda {
            argnames: names.split_off(args.len()),
            body,
        };
        let given = names.into_iter().zip(args);
        given.fold(closure, |body, (name, arg)| {
            binding(&name, arg.clone(), body)
        })
    }

    fn fix(&mut self, expr: &Expr, scope: &Scope) -> Translated<(String, usize)> {
        let fix = match expr {
            Expr::Fix { funcs } if funcs.len() == 1 => &funcs[0],
            _ => return Err("a local mutual fixpoint".to_owned()),
        };
        let (names, body) = fix.body.under_lambdas();
        let (captures, mut inner) = capture(expr, scope);
        let itself = Variable {
            borrowed: true,
            fix: Some(names.len()),
            ..Variable::default()
        };
        inner.insert(fix.name.clone(), itself);
        let code = self.body(&local(&fix.name), &names, false, body, &inner)?;
        let parameters: String = names.iter().map(|name| identifier(name) + ", ").collect();
        let head = format!("move |{}, ({parameters})|", identifier(&fix.name));
        Ok((
            format!("{{\n{captures}Fix::new({head} {{\n{code}\n}})\n}}"),
            names.len(),
        ))
    }

    fn matching(
        &mut self,
        subject: &Expr,
        arms: &[Arm],
        scope: &Scope,
        within: Option<&Loop>,
    ) -> Translated {
        let view = view_of(arms);
        if let [
            first @ ..,
            Arm {
                pat: Pattern::Bind { name },
                body,
            },
        ] = arms
            && view.is_some()
        {
            // A pattern variable would name the view, so name the subject beforehand.
            let whole = self.fresh_names(1).remove(0);
            let body = binding(name, local(&whole), body.clone());
            let cases = [
                first,
                &[Arm {
                    pat: Pattern::Any,
                    body,
                }],
            ]
            .concat();
            let named = Expr::Match {
                expr: local(&whole).into(),
                cases,
            };
            return self.term(&binding(&whole, subject.clone(), named), scope, within);
        }
        let movable = matches!(subject, Expr::Local { name } if scope[name].movable);
        let lent = view.map_or(is_place(subject, scope) && !movable, |(_, lends)| lends);
        let value = match view {
            Some((view, _)) => format!("{view}({})", self.borrowed(subject, scope)?),
            None => format!("({})", self.argument(subject, lent, scope)?),
        };
        let mut code = format!("match {value} {{\n");
        for arm in arms {
            let (pattern, inner) = self.pattern(arm, lent, scope)?;
            code += &format!("{pattern} => {},\n", self.term(&arm.body, &inner, within)?);
        }
        Ok(code + "}")
    }

    fn pattern(&mut self, arm: &Arm, lent: bool, outer: &Scope) -> Translated<(String, Scope)> {
        let mut scope = outer.clone();
        let code = match &arm.pat {
            Pattern::Any => "_".to_owned(),
            Pattern::Bind { name } => {
                bind(&mut scope, name, lent, false, &arm.body);
                identifier(name)
            }
            Pattern::Construct { name, argnames } => {
                let fields: Vec<_> = argnames.iter().map(|name| identifier(name)).collect();
                let (code, shared) = match native::constructor(name) {
                    Some((_, template)) => {
                        (template.replace('#', &fields.join(", ")), vec![false; 2])
                    }
                    None => self
                        .shape(name)
                        .map(|shape| (shape.with(&fields), shape.shared))?,
                };
                for (name, shared) in argnames.iter().zip(shared) {
                    bind(&mut scope, name, lent, shared, &arm.body);
                }
                code
            }
        };
        Ok((code, scope))
    }

    fn fresh_names(&mut self, count: usize) -> Vec<String> {
        self.fresh += count;
        (self.fresh - count..self.fresh)
            .map(|index| format!("__{index}"))
            .collect()
    }
}

fn view_of(arms: &[Arm]) -> Option<(&'static str, bool)> {
    match &arms.first()?.pat {
        Pattern::Construct { name, .. } => native::view(name),
        _ => None,
    }
}

/// Every arrow that the function's type shows is a parameter, and so is every leading `fun`.
fn arity(function: &Function) -> usize {
    let (mut arrows, mut rest) = (0, &function.r#type);
    while let Type::Arrow { right, .. } = rest {
        (arrows, rest) = (arrows + 1, right);
    }
    function.value.under_lambdas().0.len().max(arrows)
}

/// For each call of `callee` in tail position, the outer variable that each argument is a part of.
/// `wholes` gives the same for the variables that patterns have bound.
fn tail_calls(
    callee: &Expr,
    arity: usize,
    expr: &Expr,
    wholes: &BTreeMap<String, String>,
) -> Vec<Vec<Option<String>>> {
    let whole = |expr: &Expr| match expr {
        Expr::Local { name } => Some(wholes.get(name).unwrap_or(name).clone()),
        _ => None,
    };
    match expr {
        Expr::Apply { func, args } if same(func, callee) && args.len() == arity => {
            vec![args.iter().map(whole).collect()]
        }
        Expr::Let { body, .. } => tail_calls(callee, arity, body, wholes),
        Expr::Match { expr, cases } => {
            let whole = whole(expr).filter(|_| view_of(cases).is_none_or(|(_, lends)| lends));
            let in_arm = |arm: &Arm| {
                let mut wholes = wholes.clone();
                if let (Pattern::Construct { argnames, .. }, Some(whole)) = (&arm.pat, &whole) {
                    wholes.extend(argnames.iter().map(|part| (part.clone(), whole.clone())));
                }
                tail_calls(callee, arity, &arm.body, &wholes)
            };
            cases.iter().flat_map(in_arm).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether the expression is a variable or a field of one, and so can be lent.
fn is_place(expr: &Expr, scope: &Scope) -> bool {
    match expr {
        Expr::Local { name } => scope[name].fix.is_none(),
        Expr::Match { expr, cases } => match &cases[..] {
            [
                Arm {
                    pat: Pattern::Construct { argnames, .. },
                    body: Expr::Local { name },
                },
            ] => argnames.contains(name) && is_place(expr, scope),
            _ => false,
        },
        _ => false,
    }
}

fn bind(scope: &mut Scope, name: &str, borrowed: bool, shared: bool, body: &Expr) {
    let movable = !borrowed && !shared && body.uses(name) <= 1;
    scope.insert(
        name.to_owned(),
        Variable {
            borrowed,
            shared,
            movable,
            fix: None,
        },
    );
}

/// The statements that give a closure its own copy of each free variable, and the scope inside it.
fn capture(closure: &Expr, outer: &Scope) -> (String, Scope) {
    let (mut code, mut scope) = (String::new(), Scope::new());
    for (name, variable) in outer.iter().filter(|(name, _)| closure.uses(name) > 0) {
        code += &format!("let {} = {};\n", identifier(name), take(name, outer));
        scope.insert(
            name.clone(),
            Variable {
                fix: variable.fix,
                ..Variable::default()
            },
        );
    }
    (code, scope)
}

fn lend(name: &str, scope: &Scope) -> String {
    let operator = match (scope[name].borrowed, scope[name].shared) {
        (true, false) => "",
        (false, false) => "&",
        (true, true) => "&**",
        (false, true) => "&*",
    };
    format!("{operator}{}", identifier(name))
}

fn take(name: &str, scope: &Scope) -> String {
    if scope[name].movable {
        identifier(name)
    } else {
        format!("Clone::clone({})", lend(name, scope))
    }
}

fn same(a: &Expr, b: &Expr) -> bool {
    match (a, b) {
        (Expr::Local { name: a }, Expr::Local { name: b }) => a == b,
        (Expr::Global { name: a }, Expr::Global { name: b }) => a == b,
        _ => false,
    }
}

fn local(name: &str) -> Expr {
    Expr::Local {
        name: name.to_owned(),
    }
}

fn binding(name: &str, value: Expr, body: Expr) -> Expr {
    Expr::Let {
        name: name.to_owned(),
        nameval: value.into(),
        body: body.into(),
    }
}

fn apply(func: Expr, args: Vec<Expr>) -> Expr {
    match func {
        _ if args.is_empty() => func,
        Expr::Apply { func, args: first } => apply(*func, [first, args].concat()),
        _ => Expr::Apply {
            func: func.into(),
            args,
        },
    }
}
