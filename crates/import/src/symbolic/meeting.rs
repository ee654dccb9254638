//! Where the paths from each block meet again: immediate post-dominators, by the algorithm of
//! Cooper, Harvey and Kennedy on the reversed graph.

use llvm::{Function, Label};

/// For each block, the first that every path from it reaches, or `None` for the function's end.
pub fn points(function: &Function) -> Vec<Option<Label>> {
    let end = function.blocks.len();
    let successors_of = |block: &llvm::Block| {
        let labels = block
            .instructions
            .last()
            .map(|last| last.op.successors())
            .unwrap_or_default();
        if labels.is_empty() {
            vec![end]
        } else {
            labels.iter().map(|label| label.0 as usize).collect()
        }
    };
    let successors: Vec<Vec<usize>> = function.blocks.iter().map(successors_of).collect();
    let order = backward_postorder(&successors);
    let mut rank = vec![0; end + 1];
    order
        .iter()
        .enumerate()
        .for_each(|(position, &block)| rank[block] = position);

    let mut parent: Vec<Option<usize>> = vec![None; end + 1];
    parent[end] = Some(end);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in order.iter().rev().skip(1) {
            let reached = successors[block]
                .iter()
                .copied()
                .filter(|&next| parent[next].is_some());
            let common = reached.reduce(|mut a, mut b| {
                while a != b {
                    let lower = if rank[a] < rank[b] { &mut a } else { &mut b };
                    *lower = parent[*lower].unwrap_or(end);
                }
                a
            });
            changed |= std::mem::replace(&mut parent[block], common) != common;
        }
    }
    parent[..end]
        .iter()
        .map(|found| {
            found
                .filter(|&block| block != end)
                .map(|block| Label(block as u32))
        })
        .collect()
}

/// The blocks that reach the end, in postorder of a search backward from it. The end is last.
fn backward_postorder(successors: &[Vec<usize>]) -> Vec<usize> {
    let end = successors.len();
    let mut predecessors = vec![Vec::new(); end + 1];
    for (block, targets) in successors.iter().enumerate() {
        targets
            .iter()
            .for_each(|&target| predecessors[target].push(block));
    }
    let (mut order, mut path, mut seen) = (Vec::new(), vec![end], vec![false; end + 1]);
    while let Some(&block) = path.last() {
        match predecessors[block].pop() {
            Some(earlier) if !std::mem::replace(&mut seen[earlier], true) => path.push(earlier),
            Some(_) => {}
            None => order.extend(path.pop()),
        }
    }
    order
}
