//! The extracted checker refuses leaky code whatever the certificate, and false certificates.

use std::rc::Rc;

use kernel::leak_check::{Node, Route, check_leaks};
use kernel::leak_language::{Exit, Expression, Instruction, Operator, Relation, Statement};
use kernel::leak_linear::{Knowledge, Linear};
use kernel::leak_memory::Content;
use kernel::leak_transfer::{Block, Fact, Subject};
use kernel::leak_value::{Number, Value};
use kernel::table::{empty_table, table_of};
use kernel::{Fun, Int, List};

const INDEX: u32 = 0;
const SECRET: u32 = 1;
const LOADED: u32 = 2;
/// Eight bytes of buffer, and then a public word.
const BUFFER: i64 = 4096;

fn list<T>(items: impl IntoIterator<Item = T>) -> List<T> {
    items.into_iter().collect()
}

fn lit(value: i64) -> Expression {
    Expression::Lit(value.into())
}

fn var(variable: u32) -> Expression {
    Expression::Var(variable.into())
}

fn add(a: Expression, b: Expression) -> Expression {
    Expression::Binary(Operator::Add, Rc::new(a), Rc::new(b))
}

fn public(symbols: &[u32]) -> Value {
    let terms_of = list(symbols.iter().map(|&symbol| (symbol.into(), 1.into())));
    let number_of = Number::Form(Linear {
        terms_of,
        least: 0.into(),
        most: 0.into(),
    });
    Value {
        public_bits: 64.into(),
        origin: Some(0.into()),
        number_of,
    }
}

/// Variables from `INDEX` on, a range for each symbol, and where the block's public bytes start.
fn fact(values: &[Value], ranges: &[(i64, i64)], public_from: i64) -> Fact {
    let runs = list([
        (public_from.into(), Content::Secret),
        (16.into(), Content::Public),
    ]);
    let bounds = list(ranges.iter().map(|&(low, high)| (low.into(), high.into())));
    Fact {
        symbols: ranges.len().into(),
        known: Knowledge {
            ranges: table_of(&bounds),
            limits: List::new(),
        },
        values: table_of(&list(values.to_vec())),
        contents: table_of(&list([runs])),
    }
}

/// Arrives at the first node, whose symbol is the sum of these and a constant.
fn arrive(symbols: &[u32], constant: i64) -> Route {
    let terms = list(symbols.iter().map(|&symbol| (symbol.into(), 1.into())));
    Route::Arrive(0.into(), table_of(&list([(terms, constant.into())])))
}

fn fork(non_zero: Route, zero: Route) -> Route {
    Route::Fork(Rc::new(non_zero), Rc::new(zero))
}

/// Fills the buffer with a secret, and then shows the word after it.
struct Case {
    code: Vec<Instruction>,
    first: Route,
    node: Node,
}

impl Case {
    /// It writes `count` bytes, and its certificate is the natural one.
    fn new(count: i64) -> Case {
        let write = [
            Statement::Store(1.into(), add(lit(BUFFER), var(INDEX)), var(SECRET)),
            Statement::Assign(INDEX.into(), add(var(INDEX), lit(1))),
        ];
        let again = Expression::Compare(Relation::Below, Rc::new(var(INDEX)), Rc::new(lit(count)));
        let show = [
            Statement::Load(LOADED.into(), 8.into(), lit(BUFFER + 8)),
            Statement::Observe(var(LOADED)),
        ];
        Case {
            code: vec![
                Instruction {
                    body: list(write),
                    ending: Exit::Branch(again, 0.into(), 1.into()),
                },
                Instruction {
                    body: list(show),
                    ending: Exit::Stop,
                },
            ],
            first: arrive(&[], 0),
            node: Node {
                node_pc: 0.into(),
                node_fact: fact(&[public(&[0])], &[(0, count - 1)], 8),
                node_route: fork(arrive(&[0], 1), Route::Finish),
            },
        }
    }

    fn check(self) -> bool {
        let constant = |value: i64| (List::new(), value.into());
        let subject = Subject {
            code: Fun::new(move |pc: &Int| self.code.get(pc.to::<usize>()?).cloned()),
            image: Fun::new(|_| 0.into()),
            blocks: list([Block {
                block_base: constant(BUFFER),
                block_size: constant(16),
                tag: 0.into(),
            }]),
        };
        check_leaks(
            &subject,
            &0.into(),
            &fact(&[public(&[])], &[], 8),
            &self.first,
            &list([self.node]),
        )
    }
}

#[test]
fn a_true_certificate_is_accepted() {
    assert!(Case::new(8).check());
}

#[test]
fn each_leak_is_refused() {
    let (one, secret) = (|| Int::from(1), || var(SECRET));
    let small = || Expression::Low(1.into(), Rc::new(secret()));
    let bodies = [
        vec![Statement::Observe(secret())],
        vec![Statement::Load(
            LOADED.into(),
            one(),
            add(lit(BUFFER), small()),
        )],
        vec![Statement::Store(one(), add(lit(BUFFER), small()), lit(0))],
        vec![Statement::Store(one(), lit(BUFFER + 16), lit(0))],
        vec![Statement::Fill(lit(BUFFER), lit(0), small())],
        vec![Statement::Copy(
            lit(BUFFER),
            add(lit(BUFFER), small()),
            lit(1),
        )],
        vec![
            Statement::Load(LOADED.into(), 8.into(), lit(BUFFER + 7)),
            Statement::Observe(var(LOADED)),
        ],
        vec![
            Statement::Opaque(one(), list([LOADED.into()]), list([lit(0), secret()])),
            Statement::Observe(var(LOADED)),
        ],
        vec![
            Statement::Name(SECRET.into(), 64.into()),
            Statement::Observe(secret()),
        ],
    ];
    let is_accepted = |body: Vec<Statement>| {
        let mut case = Case::new(8);
        case.code[1].body = list(body);
        case.check()
    };
    for body in bodies {
        assert!(!is_accepted(body.clone()), "{body:?}");
    }
    assert!(is_accepted(vec![
        Statement::Reveal(SECRET.into()),
        Statement::Observe(secret())
    ]));
}

#[test]
fn no_certificate_hides_a_store_past_the_buffer() {
    type Forgery = fn(&mut Case);
    let forgeries: [(&str, Forgery); 9] = [
        ("none", |_| {}),
        ("a range that is too short", |case| {
            case.node.node_fact = fact(&[public(&[0])], &[(0, 7)], 8)
        }),
        ("a range that is empty", |case| {
            case.node.node_fact = fact(&[public(&[0])], &[(1, 0)], 8)
        }),
        ("a secret called public", |case| {
            case.node.node_fact = fact(&[public(&[0]), public(&[])], &[(0, 8)], 8)
        }),
        ("a witness that does not count", |case| {
            case.node.node_fact = fact(&[public(&[0])], &[(0, 7)], 8);
            case.node.node_route = fork(arrive(&[0], 0), Route::Finish);
        }),
        ("a node that rests on itself", |case| {
            case.node.node_route = Route::Arrive(0.into(), empty_table())
        }),
        ("the same, after no steps", |case| {
            case.node.node_route =
                Route::Steps(0.into(), Rc::new(Route::Arrive(0.into(), empty_table())));
        }),
        ("a path that ends early", |case| case.first = Route::Finish),
        ("a node at another address", |case| {
            case.node.node_pc = 1.into();
            case.node.node_route = Route::Finish;
        }),
    ];
    for (name, forge) in forgeries {
        let mut case = Case::new(9);
        forge(&mut case);
        assert!(!case.check(), "{name}");
    }
}
