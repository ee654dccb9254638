//! Sources and certificates as the checker takes them. The source's half is trusted: it says where
//! System V puts arguments and results.

use std::ops::Range;
use std::rc::Rc;

use iced_x86::Register;
use kernel::source::{self as model, Place, Port};
use kernel::term::{LaneOp, Leaf, Operator, Origin, Term, Test as T};
use kernel::{Int, List, program::BitOp, stack_frame};

use crate::{
    Certificate, Edge, Expr, Function, Lane, Location, Logic, Op, Statement, Terminator, Test, Var,
};

const ARGUMENT_REGISTERS: [u8; 6] = [7, 6, 2, 1, 8, 9];
const RESULT_REGISTERS: [u8; 2] = [0, 2];
const PRESERVED: [Register; 6] = [
    Register::RBX,
    Register::RBP,
    Register::R12,
    Register::R13,
    Register::R14,
    Register::R15,
];

/// The model's 64-bit registers that make up the whole of this one.
pub fn lanes_of(register: Register) -> Option<Range<u8>> {
    let number = register.full_register().number() as u8;
    if register.is_gpr() {
        return Some(number..number + 1);
    }
    let is_vector = (register.is_xmm() || register.is_ymm()) && number < 16;
    is_vector.then(|| 16 + 4 * number..20 + 4 * number)
}

fn operator(op: Op) -> Operator {
    let lane_op = |f| match f {
        Lane::Add => LaneOp::Add,
        Lane::Sub => LaneOp::Sub,
        Lane::Mul => LaneOp::Mul,
        Lane::MulHigh => LaneOp::MulHigh,
        Lane::MulHighSigned => LaneOp::MulHighSigned,
        Lane::Shl => LaneOp::Shl,
        Lane::Shr => LaneOp::Shr,
        Lane::Sar => LaneOp::Sar,
        Lane::Equal => LaneOp::EqualMask,
        Lane::Greater => LaneOp::GreaterMask,
        Lane::RoundDown => LaneOp::RoundDown,
        Lane::Quotient => LaneOp::Quotient,
        Lane::Remainder => LaneOp::Remainder,
    };
    match op {
        Op::Lanes(f, lane, count) => Operator::Lanes(lane_op(f), lane.into(), count.into()),
        Op::Bitwise(Logic::And, n) => Operator::Bitwise(BitOp::And, n.into()),
        Op::Bitwise(Logic::Or, n) => Operator::Bitwise(BitOp::Or, n.into()),
        Op::Bitwise(Logic::Xor, n) => Operator::Bitwise(BitOp::Xor, n.into()),
        Op::Test(Test::Equal, n) => Operator::Test(T::Equal, n.into()),
        Op::Test(Test::Less, n) => Operator::Test(T::Less, n.into()),
        Op::Test(Test::Carry, n) => Operator::Test(T::Carry, n.into()),
        Op::Test(Test::Borrow, n) => Operator::Test(T::Borrow, n.into()),
        Op::Select(n) => Operator::Select(n.into()),
        Op::Shuffle(n) => Operator::Shuffle(n.into()),
        Op::Opaque(row, n) => Operator::Opaque(row.into(), n.into()),
    }
}

fn variable(var: Var) -> Int {
    var.id.into()
}

/// The pool is the model's symbol 0.
pub fn term(e: &Expr) -> Term {
    let named = |origin_of, leaf_id: Int| {
        Term::Named(Leaf {
            origin_of,
            leaf_id,
            leaf_size: e.size().into(),
        })
    };
    let inner = |e: &Expr| Rc::new(term(e));
    match e {
        Expr::Var(var) => named(Origin::Var, variable(*var)),
        Expr::Symbol(symbol) => named(Origin::Symbol, (u64::from(*symbol) + 1).into()),
        Expr::Pool => named(Origin::Symbol, 0.into()),
        Expr::Locals => named(Origin::Locals, 0.into()),
        Expr::Register(lane) => named(Origin::Register, (*lane).into()),
        Expr::Initial(lane) => named(Origin::Initial, (*lane).into()),
        Expr::ReturnAddress => named(Origin::ReturnAddress, 0.into()),
        Expr::Code => named(Origin::Code, 0.into()),
        Expr::Const(bytes) => Term::Const(bytes.iter().map(|&byte| byte.into()).collect()),
        Expr::Slice(e, start, size) => Term::Slice(inner(e), (*start).into(), (*size).into()),
        Expr::Concat(low, high) => Term::Concat(inner(low), inner(high)),
        Expr::Pick(e, positions) => {
            Term::Pick(inner(e), positions.iter().map(|&i| i.into()).collect())
        }
        Expr::Apply(op, x) => Term::Apply(operator(*op), inner(&x[0]), inner(&x[1]), inner(&x[2])),
    }
}

/// For values of these sizes, the place of each 8 bytes of each. An integer that finds no register
/// takes 8 bytes of stack, and a vector is aligned there.
fn places(sizes: impl Iterator<Item = usize>, general: &[u8]) -> Vec<Vec<Place>> {
    let (mut general, mut vectors, mut stack) =
        (general.iter().copied(), (16..48).step_by(4), 0usize);
    let place = |size: usize| {
        let words = 0..size.div_ceil(8).max(1);
        match if size <= 8 {
            general.next()
        } else {
            vectors.next()
        } {
            Some(first) => words
                .map(|i| Place::InRegister((usize::from(first) + i).into()))
                .collect(),
            None => {
                let start = stack.next_multiple_of(8 * words.end);
                stack = start + 8 * words.end;
                words
                    .map(|i| Place::OnStack((8 + start + 8 * i).into()))
                    .collect()
            }
        }
    };
    sizes.map(place).collect()
}

fn word_of(value: &Expr, index: usize) -> Term {
    term(&value.slice(8 * index, (value.size() - 8 * index).min(8)))
}

fn passed(values: &[Expr], general: &[u8]) -> List<(Place, Term)> {
    let placed = places(values.iter().map(Expr::size), general)
        .into_iter()
        .zip(values);
    let words = placed.flat_map(|(places, value)| {
        (0..)
            .zip(places)
            .map(|(i, place)| (place, word_of(value, i)))
    });
    words.collect()
}

/// A port for each word, with a variable above the source's, and the moves that put the words
/// together.
fn ports(variables: &[Var], general: &[u8]) -> (List<Port>, Vec<(Int, Term)>) {
    let (mut ports, mut moves) = (Vec::new(), Vec::new());
    for (places, var) in places(variables.iter().map(|var| var.size), general)
        .into_iter()
        .zip(variables)
    {
        let mut whole = Term::Const(List::new());
        for (i, port_place) in places.into_iter().enumerate() {
            let (id, size) = (
                Int::from((1 << 32) + ports.len()),
                Int::from((var.size - 8 * i).min(8)),
            );
            let word = Leaf {
                origin_of: Origin::Var,
                leaf_id: id.clone(),
                leaf_size: size.clone(),
            };
            whole = Term::Concat(Rc::new(whole), Rc::new(Term::Named(word)));
            ports.push(Port {
                port_variable: id,
                port_place,
                port_size: size,
            });
        }
        moves.push((variable(*var), whole));
    }
    (ports.into_iter().collect(), moves)
}

fn statement(statement: &Statement) -> model::Statement {
    match statement {
        Statement::Let(var, e) => model::Statement::Assign(variable(*var), term(e)),
        Statement::Load {
            into,
            address,
            alignment,
        } => model::Statement::Read(
            variable(*into),
            into.size.into(),
            (*alignment).into(),
            term(address),
        ),
        Statement::Store {
            address,
            value,
            alignment,
        } => model::Statement::Write((*alignment).into(), term(address), term(value)),
        Statement::Assume(e) => model::Statement::Assume(term(e)),
    }
}

fn jump(target: usize, moves: Vec<(Int, Term)>) -> model::Edge {
    model::Edge {
        target: (target + 1).into(),
        arguments: moves.into_iter().collect(),
    }
}

fn moves(source: &Function, edge: &Edge) -> Option<Vec<(Int, Term)>> {
    let parameters = &source.blocks.get(edge.target)?.parameters;
    let pairs = parameters.iter().zip(&edge.arguments);
    (parameters.len() == edge.arguments.len())
        .then(|| pairs.map(|(&x, e)| (variable(x), term(e))).collect())
}

/// The term, after these moves.
fn substituted(e: &Term, moves: &[(Int, Term)]) -> Term {
    let inner = |e: &Term| Rc::new(substituted(e, moves));
    match e {
        Term::Named(leaf) if leaf.origin_of == Origin::Var => {
            match moves.iter().rfind(|(x, _)| *x == leaf.leaf_id) {
                Some((_, value)) => {
                    Term::Slice(Rc::new(value.clone()), 0.into(), leaf.leaf_size.clone())
                }
                None => e.clone(),
            }
        }
        Term::Named(_) | Term::Const(_) => e.clone(),
        Term::Slice(e, start, size) => Term::Slice(inner(e), start.clone(), size.clone()),
        Term::Concat(low, high) => Term::Concat(inner(low), inner(high)),
        Term::Pick(e, positions) => Term::Pick(inner(e), positions.clone()),
        Term::Apply(op, a, b, c) => Term::Apply(op.clone(), inner(a), inner(b), inner(c)),
    }
}

fn terminator(source: &Function, terminator: &Terminator) -> Option<model::Terminator> {
    let edge = |edge: &Edge| Some(jump(edge.target, moves(source, edge)?));
    Some(match terminator {
        Terminator::Jump(next) => model::Terminator::Jump(edge(next)?),
        Terminator::Branch(condition, yes, no) => {
            model::Terminator::Branch(term(condition), edge(yes)?, edge(no)?)
        }
        Terminator::Call {
            callee,
            arguments,
            results,
            next,
        } => {
            let (ports, mut all) = ports(results, &RESULT_REGISTERS);
            let later: Vec<_> = moves(source, next)?
                .into_iter()
                .map(|(x, e)| (x, substituted(&e, &all)))
                .collect();
            all.extend(later);
            model::Terminator::Invoke(
                term(callee),
                passed(arguments, &ARGUMENT_REGISTERS),
                ports,
                jump(next.target, all),
            )
        }
        Terminator::Return(results) => {
            model::Terminator::Return(passed(results, &RESULT_REGISTERS))
        }
        Terminator::Unreachable => model::Terminator::Unreachable,
    })
}

/// The model's block 0 is the prologue, and the source's come after it. `None` if an edge does not
/// fit its target.
pub fn function(source: &Function) -> Option<model::Function> {
    let (parameters, moves) = ports(&source.parameters, &ARGUMENT_REGISTERS);
    let mut blocks = vec![model::Block {
        body: List::new(),
        ending: model::Terminator::Jump(jump(0, moves)),
    }];
    for block in &source.blocks {
        let body = block.body.iter().map(statement).collect();
        blocks.push(model::Block {
            body,
            ending: terminator(source, &block.terminator)?,
        });
    }
    Some(model::Function {
        parameters,
        locals: source.locals.into(),
        blocks: blocks.into_iter().collect(),
    })
}

/// Adds to each boundary what holds at all of them. `None` if a location is not one of the model's.
pub fn certificate(certificate: &Certificate) -> Option<stack_frame::Certificate> {
    let frame = &certificate.frame;
    let frame_of = stack_frame::Frame {
        drop: frame.drop.into(),
        frame_alignment: frame.alignment.into(),
        slots: frame.slots.into(),
    };
    let place = |location: Location, word: usize| {
        Some(match location {
            Location::Register(name) => Place::InRegister(lanes_of(name)?.nth(word)?.into()),
            Location::Slot(offset) => Place::OnStack((offset + 8 * word).into()),
            Location::Entry(offset) => {
                Place::OnStack((offset + (frame.drop + 8 * word) as i64).into())
            }
        })
    };
    let words = |facts: &[(Location, Expr)]| -> Option<Vec<(Place, Term)>> {
        let all = facts.iter().flat_map(|(at, e)| {
            (0..e.size().div_ceil(8)).map(move |i| Some((place(*at, i)?, word_of(e, i))))
        });
        all.collect()
    };
    let mut always = vec![(Location::Entry(0), Expr::ReturnAddress)];
    for name in PRESERVED {
        let saved = frame
            .saved
            .iter()
            .find(|(saved, _)| saved.full_register() == name);
        always.push((
            saved.map_or(Location::Register(name), |&(_, at)| at),
            Expr::Initial(name.number() as u8),
        ));
    }
    always.extend(
        frame
            .pointer
            .map(|(name, offset)| (Location::Register(name), Expr::Initial(4).offset(offset))),
    );
    let mut always = words(&always)?;
    always.push((
        Place::InRegister(4.into()),
        stack_frame::base_term(&frame_of),
    ));
    let boundaries = certificate.boundaries.iter().map(|boundary| {
        let facts = always
            .iter()
            .cloned()
            .chain(words(&boundary.facts)?)
            .collect();
        Some(stack_frame::Boundary {
            start: boundary.offset.into(),
            facts,
        })
    });
    Some(stack_frame::Certificate {
        frame_of,
        boundaries: boundaries.collect::<Option<_>>()?,
    })
}
