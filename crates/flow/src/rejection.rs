//! Running the checker, and saying why it refused.

use iced_x86::{Decoder, DecoderOptions, Formatter, IntelFormatter, Register};
use kernel::dag::{self, Cell, Dag, Node, Whole};
use kernel::lockstep::{Reason, Subject};
use kernel::source::Place;
use kernel::validate::{self, Report};
use kernel::{Int, List};

use crate::{Certificate, Code, Function, convert, decode};

/// Why code was not proved to do what its source does.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}, at offset {offset:#x} (`{instruction}`): {reason}", block.map_or("in the prologue".into(), |n| format!("in block {n}")))]
pub struct Rejection {
    /// The block of the source. The prologue is not in any.
    pub block: Option<usize>,
    /// Where in the code the checker stopped.
    pub offset: usize,
    /// The instruction there.
    pub instruction: String,
    /// What it found.
    pub reason: String,
}

/// Proves that the code does what the source does, and shows no more: see `validate_sound` in
/// `proofs/Theorems.v`.
pub fn validate(
    source: &Function,
    code: &Code,
    certificate: &Certificate,
) -> Result<(), Rejection> {
    let rejection = |block, offset, reason| Rejection {
        block,
        offset,
        instruction: instruction_at(code, offset),
        reason,
    };
    kernel::with_stack(|| {
        let malformed = |reason: &str| rejection(None, 0, reason.to_owned());
        let function = convert::function(source)
            .ok_or_else(|| malformed("an edge does not fit its target"))?;
        let hints = convert::certificate(certificate)
            .ok_or_else(|| malformed("a value does not fit its location"))?;
        match validate::validate(
            &function,
            &decode(code, false),
            &hints,
            &code.bytes.len().into(),
        ) {
            Report::Valid(_) => Ok(()),
            Report::Invalid(block, offset, why) => {
                let block = block.to::<usize>().and_then(|block| block.checked_sub(1));
                Err(rejection(
                    block,
                    offset.to().unwrap_or(usize::MAX),
                    explain(&why),
                ))
            }
        }
    })
}

fn instruction_at(code: &Code, offset: usize) -> String {
    let bytes = code.bytes.get(offset..).unwrap_or_default();
    let mut text = String::new();
    IntelFormatter::new().format(
        &Decoder::with_ip(64, bytes, offset as u64, DecoderOptions::NONE).decode(),
        &mut text,
    );
    text
}

fn explain(reason: &Reason) -> String {
    let fixed = match reason {
        Reason::Differs(subject, graph, expected, found) => {
            let subject = match subject {
                Subject::StoreAddress => "the address of a store".into(),
                Subject::StoredValue => "the value stored".into(),
                Subject::Condition => "the condition of the branch".into(),
                Subject::Destination => "the target".into(),
                Subject::Contents(at) => place(at),
            };
            let (expected, found) = first_difference(graph, expected.clone(), found.clone());
            let [expected, found] = [expected, found].map(|cells| show(graph, &cells, 2));
            return format!(
                "{subject} differs: where the source has {expected}, the code has {found}"
            );
        }
        Reason::NoSuchLoad(graph, address) => {
            let address = show(graph, address, 3);
            return format!(
                "the source has no load of this size from {address} before its next store"
            );
        }
        Reason::OutsideFrame(at) => return format!("{} is outside the frame", place(at)),
        Reason::NotKept(at) => return format!("{} keeps no value here", place(at)),
        Reason::NoSuchStore => "the source has no more stores",
        Reason::MissingStore => "a store of the source is missing",
        Reason::NotAligned => "the address is not known to be aligned",
        Reason::MayFault => "the source does not assume that this succeeds",
        Reason::FlagUndefined => "a flag that it reads is undefined",
        Reason::LostStackPointer => "rsp is unknown, or above what is in use",
        Reason::NoLine => "the instruction table lacks this instruction",
        Reason::WrongTransfer => "the source's block does not end like this",
        Reason::Endless => "the code loops within a block",
        Reason::NoBoundary => "the certificate lacks a boundary",
        Reason::BadFrame => "the frame is too small or not aligned",
        Reason::Cyclic => "the graph of values has a cycle",
    };
    fixed.to_owned()
}

fn place(place: &Place) -> String {
    match place {
        Place::OnStack(offset) => format!("the slot at {}", offset.to_ibig()),
        Place::InRegister(lane) => match lane.to::<u32>().unwrap_or_default() {
            lane @ 0..16 => format!("{:?}", Register::RAX + lane).to_lowercase(),
            lane => format!("word {} of ymm{}", lane % 4, lane / 4 - 4),
        },
    }
}

/// A node's operation, and its operands.
fn parts(graph: &Dag, id: &Int) -> Option<(String, Vec<List<Cell>>)> {
    Some(match dag::node_at(graph, id)? {
        Node::Operation(op, a, b, c) => (format!("{op:?}"), vec![a, b, c]),
        Node::Linear(_, a) => (
            format!("{} + {} * ", a.shift.to_ibig(), a.scale.to_ibig()),
            vec![a.base],
        ),
        Node::Loaded(_, stores, address) => (
            format!("load after {} stores from ", stores.to_ibig()),
            vec![address],
        ),
    })
}

/// Goes down while both values come from like nodes.
fn first_difference(graph: &Dag, mut a: List<Cell>, mut b: List<Cell>) -> (List<Cell>, List<Cell>) {
    let below = |a: &List<Cell>, b: &List<Cell>| match a.iter().zip(b).find(|(x, y)| x != y)? {
        (Cell::Part(Whole::Computed, x, i), Cell::Part(Whole::Computed, y, j)) if i == j => {
            let ((f, ours), (g, theirs)) = (parts(graph, x)?, parts(graph, y)?);
            let only_ours = ours.iter().find(|x| !theirs.contains(x))?;
            let only_theirs = theirs.iter().find(|y| !ours.contains(y))?;
            (f == g).then(|| (only_ours.clone(), only_theirs.clone()))
        }
        _ => None,
    };
    while let Some(deeper) = below(&a, &b) {
        (a, b) = deeper;
    }
    (a, b)
}

/// Runs of consecutive bytes, with nodes opened to this depth.
fn show(graph: &Dag, cells: &List<Cell>, depth: usize) -> String {
    let cells: Vec<&Cell> = cells.iter().collect();
    let runs = cells.chunk_by(|x, y| match (x, y) {
        (Cell::Part(k, id, i), Cell::Part(l, other, j)) => (k, id, &i.succ()) == (l, other, j),
        (Cell::Slot(i), Cell::Slot(j)) => i.succ() == *j,
        _ => x == y,
    });
    let run = |run: &[&Cell]| match run[0] {
        Cell::Known(byte) => format!("{}x{:02x}", run.len(), byte.to_ibig()),
        Cell::Slot(offset) => format!("slot {}[..{}]", offset.to_ibig(), run.len()),
        Cell::Part(whole, id, first) => {
            let name = match (whole, parts(graph, id)) {
                (Whole::Computed, Some((op, operands))) if depth > 0 => {
                    let used = operands.iter().filter(|cells| !cells.is_empty());
                    format!(
                        "({op}{})",
                        used.map(|cells| show(graph, cells, depth - 1))
                            .collect::<String>()
                    )
                }
                (Whole::Given(origin), _) => format!("{origin:?} {}", id.to_ibig()),
                _ => format!("{whole:?} {}", id.to_ibig()),
            };
            format!("{name}[{}+{}]", first.to_ibig(), run.len())
        }
    };
    format!("<{}>", runs.map(run).collect::<Vec<_>>().join(" "))
}
