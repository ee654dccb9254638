//! The last steps of lowering: drop what is unused, fuse shifts into sums, and note aliasing.

use ir::{BitOp, Signature};
use rustc_hash::FxHashMap;

use crate::graph::{Cell, Graph, Kind, Node, Origin, Shift, Value};

pub fn tidy(mut graph: Graph, signature: &Signature) -> Graph {
    drop_unused(&mut graph);
    fuse_shifts(&mut graph);
    drop_unused(&mut graph);
    graph.overwrites = overwrites(&graph, signature);
    graph
}

/// Removes unused nodes and values, and numbers the rest afresh.
fn drop_unused(graph: &mut Graph) {
    let mut used = vec![false; graph.origins.len()];
    used[graph.returned.index()] = true;
    let mut kept = Vec::new();
    for mut node in graph.nodes.iter().copied().rev() {
        for result in [&mut node.low, &mut node.high] {
            if !used[result.index()] {
                *result = Value::NONE;
            }
        }
        if node.kind == Kind::Mul && !node.high.exists() {
            node.kind = Kind::MulLow;
        }
        if node.low.exists() || node.high.exists() || node.is_store() {
            for operand in node.operands {
                used[operand.index()] = true;
                used[graph.pointer(operand).index()] = true;
            }
            kept.push(node);
        }
    }
    kept.reverse();
    for value in [Value::NONE, Value::ZERO, graph.pointer(graph.returned)] {
        used[value.index()] = true;
    }
    renumber(graph, kept, &used);
}

fn renumber(graph: &mut Graph, mut nodes: Vec<Node>, used: &[bool]) {
    let mut renamed = vec![Value::NONE; used.len()];
    let mut origins = Vec::new();
    for (old, mut origin) in graph.origins.iter().copied().enumerate() {
        if used[old] {
            if let Origin::Cell(cell) = &mut origin {
                cell.pointer = renamed[cell.pointer.index()];
            }
            renamed[old] = Value(origins.len() as u32);
            origins.push(origin);
        }
    }
    for (index, node) in (0..).zip(&mut nodes) {
        node.operands = node.operands.map(|value| renamed[value.index()]);
        if let Kind::Store(cell) = &mut node.kind {
            cell.pointer = node.operands[1];
        }
        for result in [&mut node.low, &mut node.high] {
            *result = renamed[result.index()];
            if result.exists() {
                origins[result.index()] = Origin::Node(index);
            }
        }
    }
    graph.returned = renamed[graph.returned.index()];
    graph.origins = origins;
    graph.nodes = nodes;
}

/// Finds double-word shifts and scaled additions, where nothing else needs the shifted words.
fn fuse_shifts(graph: &mut Graph) {
    let counts = graph.use_counts();
    for index in 0..graph.nodes.len() {
        let node = graph.nodes[index];
        let sum = node.is_add() && !node.carry_in().exists() && !node.high.exists();
        if !sum && !matches!(node.kind, Kind::Bitwise(BitOp::Or | BitOp::Xor)) {
            continue;
        }
        let shifted = |value: Value, wanted| {
            let producer = graph.nodes[graph.producer(value)?];
            match producer.kind {
                Kind::Shift(shift, k) if shift == wanted && counts[value.index()] == 1 => {
                    Some((producer.operands[0], k))
                }
                _ => None,
            }
        };
        let fuse = |(a, b)| {
            let (high, k) = shifted(b, Shift::Left)?;
            match shifted(a, Shift::Right) {
                Some((low, j)) if j + k == 64 => Some((Kind::Funnel(j), low, high)),
                _ => (sum && k <= 3).then_some((Kind::ScaledAdd(k), a, high)),
            }
        };
        let [a, b, _] = node.operands;
        if let Some((kind, a, b)) = [(a, b), (b, a)].into_iter().find_map(fuse) {
            graph.nodes[index].kind = kind;
            graph.nodes[index].operands = [a, b, Value::NONE];
        }
    }
}

fn overwrites(graph: &Graph, signature: &Signature) -> Vec<Vec<Value>> {
    let parameter = |cell: Cell| match graph.origin(cell.pointer) {
        Origin::Pointer(parameter) => parameter as usize,
        _ => unreachable!("cells are reached through pointers"),
    };
    let offsets = |cell: Cell| cell.offset..cell.offset + u32::from(cell.bytes);
    let mut readers: FxHashMap<u32, Vec<(usize, Value)>> = FxHashMap::default();
    for (index, &origin) in (0..).zip(&graph.origins) {
        if let Origin::Cell(cell) = origin {
            for offset in offsets(cell) {
                let reader = (parameter(cell), Value(index));
                readers.entry(offset).or_default().push(reader);
            }
        }
    }
    let count = signature.parameters.len();
    let mut aliases: Vec<Vec<usize>> = (0..count).map(|own| vec![own]).collect();
    for &(a, b) in &signature.may_alias {
        aliases[a].push(b);
        aliases[b].push(a);
    }
    aliases.iter_mut().for_each(|list| list.sort_unstable());
    let overwritten = |node: &Node| {
        let Kind::Store(cell) = node.kind else {
            return Vec::new();
        };
        let aliases = &aliases[parameter(cell)];
        let at_offsets = offsets(cell).filter_map(|at| readers.get(&at)).flatten();
        let aliased = at_offsets.filter(|reader| aliases.binary_search(&reader.0).is_ok());
        let mut values: Vec<Value> = aliased.map(|reader| reader.1).collect();
        values.sort_unstable();
        values.dedup();
        values
    };
    graph.nodes.iter().map(overwritten).collect()
}
