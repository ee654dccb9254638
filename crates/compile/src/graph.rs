//! The shape of a control-flow graph: an order of its blocks, and its loops.

/// Blocks are numbered from 0, which is the entry.
#[derive(Clone, Debug)]
pub struct Graph {
    /// The reachable blocks in reverse postorder, with each loop before its exits.
    pub order: Vec<usize>,
    /// Each block's place in `order`.
    pub rank: Vec<usize>,
    /// The reachable predecessors of each block, once for each edge.
    pub predecessors: Vec<Vec<usize>>,
    /// How many loops hold each block.
    pub depth: Vec<u32>,
}

impl Graph {
    pub fn new(successors: &[Vec<usize>]) -> Graph {
        let first = Graph::visited(successors);
        // The successor that is visited last comes first in the order.
        let by_depth = successors.iter().map(|targets| {
            let mut targets = targets.clone();
            targets.sort_by_key(|&target| (first.depth[target], std::cmp::Reverse(target)));
            targets
        });
        Graph::visited(&by_depth.collect::<Vec<_>>())
    }

    fn visited(successors: &[Vec<usize>]) -> Graph {
        let count = successors.len();
        let (mut order, mut seen, mut stack) = (Vec::new(), vec![false; count], vec![(0, 0)]);
        seen[0] = true;
        while let Some((block, next)) = stack.pop() {
            let Some(&target) = successors[block].get(next) else {
                order.push(block);
                continue;
            };
            stack.push((block, next + 1));
            if !std::mem::replace(&mut seen[target], true) {
                stack.push((target, 0));
            }
        }
        order.reverse();
        let (mut rank, mut predecessors) = (vec![usize::MAX; count], vec![Vec::new(); count]);
        for (place, &block) in order.iter().enumerate() {
            rank[block] = place;
            for &target in &successors[block] {
                predecessors[target].push(block);
            }
        }
        let mut graph = Graph {
            order,
            rank,
            predecessors,
            depth: vec![0; count],
        };
        graph.count_loops();
        graph
    }

    fn count_loops(&mut self) {
        let mut marked_by = vec![usize::MAX; self.rank.len()];
        for &header in &self.order {
            let mut pending: Vec<usize> = self.latches(header).collect();
            while let Some(block) = pending.pop() {
                if self.rank[block] >= self.rank[header] && marked_by[block] != header {
                    marked_by[block] = header;
                    self.depth[block] += 1;
                    pending.extend(self.predecessors[block].iter().filter(|_| block != header));
                }
            }
        }
    }

    /// The blocks that jump back to this one.
    pub fn latches(&self, header: usize) -> impl Iterator<Item = usize> {
        let predecessors = self.predecessors[header].iter().copied();
        predecessors.filter(move |&block| self.rank[block] >= self.rank[header])
    }

    /// A guess at how often the block runs in one call.
    pub fn frequency(&self, block: usize) -> u64 {
        8u64.pow(self.depth[block].min(6))
    }
}
