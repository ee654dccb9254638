//! List scheduling: the orders that a search starts from.
//!
//! A carry is cheap only while it stays in a flag, so a carry chain is scheduled as one unit:
//! whatever it needs that would overwrite the flags goes before it, and whatever leaves them alone
//! goes just before its first use, where it holds a register for the shortest time. With ADX, two
//! chains that feed each other form one unit, and run side by side on the two flags.

use crate::Target;
use crate::graph::{Graph, Kind, Shift, Value};

/// The program's own order, and the list schedules of it, without repeats.
pub fn starting_orders(graph: &Graph, target: &Target) -> Vec<Vec<u32>> {
    let given: Vec<usize> = (0..graph.nodes.len()).collect();
    let mut orders = vec![place_stores(graph, &given)];
    for paired in [true, false] {
        for on_demand in [false, true] {
            let scheduler = Scheduler::new(graph, target, paired && target.has_adx());
            let order = place_stores(graph, &scheduler.run(on_demand));
            if !orders.contains(&order) {
                orders.push(order);
            }
        }
    }
    orders
}

/// Whether the node has a form that neither reads nor writes a flag, at no great cost.
pub fn leaves_flags(graph: &Graph, node: usize, target: &Target) -> bool {
    let node = &graph.nodes[node];
    match node.kind {
        Kind::Add { .. } => !node.carry_in().exists() && !node.high.exists(),
        Kind::Mul => target.has_adx(),
        Kind::Shift(Shift::Left, 1..=3) => true,
        Kind::ScaledAdd(_) | Kind::SwapBytes | Kind::Store(_) => true,
        _ => false,
    }
}

/// Brings products forward, by up to `reach` places, so that two additions at most part them.
///
/// The multiplier then has work while the additions catch up. On Zen 3 it also keeps `adcx` and
/// `adox` off the multiplier's port.
pub fn space_products(graph: &Graph, order: &mut [u32], reach: usize) {
    let is_product =
        |node: u32| matches!(graph.nodes[node as usize].kind, Kind::Mul | Kind::MulLow);
    let mut additions = 0;
    for position in 0..order.len() {
        let ahead = &mut order[position..];
        let next = ahead
            .iter()
            .take(reach + 1)
            .position(|&node| is_product(node));
        if let Some(next) = next.filter(|_| additions >= 2) {
            let mut needs = graph.predecessors(ahead[next] as usize);
            if !needs.any(|node| ahead[..next].contains(&(node as u32))) {
                ahead[..=next].rotate_right(1);
            }
        }
        additions = match ahead[0] {
            node if is_product(node) => 0,
            node => additions + usize::from(graph.nodes[node as usize].is_add()),
        };
    }
}

/// Moves each store to the first place where its value exists and what it overwrites is dead.
fn place_stores(graph: &Graph, order: &[usize]) -> Vec<u32> {
    let mut keyed = Vec::with_capacity(order.len());
    let mut born = vec![0; graph.origins.len()];
    let mut last_read = vec![0; graph.origins.len()];
    let computing = order.iter().filter(|&&node| !graph.nodes[node].is_store());
    for (position, &index) in (1..).zip(computing) {
        let node = &graph.nodes[index];
        for operand in node.operands {
            last_read[operand.index()] = position;
        }
        born[node.low.index()] = position;
        born[node.high.index()] = position;
        keyed.push((position, false, index as u32));
    }
    for (index, node) in graph.nodes.iter().enumerate() {
        if node.is_store() {
            let reads = graph.overwrites[index].iter().map(|v| last_read[v.index()]);
            let position = reads.fold(born[node.operands[0].index()], usize::max);
            keyed.push((position, true, index as u32));
        }
    }
    keyed.sort_unstable();
    keyed.into_iter().map(|(_, _, node)| node).collect()
}

struct Scheduler<'a> {
    graph: &'a Graph,
    target: &'a Target,
    /// For each node, the first node of its unit.
    unit: Vec<usize>,
    /// The nodes of each chain, under its first.
    chains: Vec<Vec<usize>>,
    /// The chain that runs beside each unit's first.
    partner: Vec<Option<usize>>,
    visited: Vec<bool>,
    placed: Vec<bool>,
    order: Vec<usize>,
}

impl<'a> Scheduler<'a> {
    fn new(graph: &'a Graph, target: &'a Target, paired: bool) -> Self {
        let count = graph.nodes.len();
        let unit = graph.chains();
        let mut chains = vec![Vec::new(); count];
        for (node, &first) in unit.iter().enumerate() {
            chains[first].push(node);
        }
        let mut scheduler = Scheduler {
            graph,
            target,
            unit,
            chains,
            partner: vec![None; count],
            visited: vec![false; count],
            placed: vec![false; count],
            order: Vec::with_capacity(count),
        };
        if paired {
            scheduler.pair_chains();
        }
        scheduler
    }

    /// Pairs each long chain of additions with the next, if that uses its sums or its products.
    fn pair_chains(&mut self) {
        let graph = self.graph;
        let mut previous = None;
        let mut touched_by = vec![None; graph.nodes.len()];
        for first in 0..graph.nodes.len() {
            let chain = &self.chains[first];
            if chain.len() < 3 || !chain.iter().all(|&node| graph.nodes[node].is_add()) {
                continue;
            }
            let inputs = || chain.iter().flat_map(|&node| graph.predecessors(node));
            let shared = inputs().filter(|&node| touched_by[node] == previous);
            match previous {
                Some(leader) if shared.count() >= 2 => {
                    self.partner[leader] = Some(first);
                    chain.iter().for_each(|&node| self.unit[node] = leader);
                    previous = None;
                }
                _ => {
                    previous = Some(first);
                    let products = inputs().filter(|&node| graph.nodes[node].kind == Kind::Mul);
                    for node in products.chain(chain.iter().copied()) {
                        touched_by[node] = previous;
                    }
                }
            }
        }
    }

    /// Takes the units in the program's order, or else only when an output needs them.
    fn run(mut self, on_demand: bool) -> Vec<usize> {
        let graph = self.graph;
        for (index, node) in graph.nodes.iter().enumerate() {
            let product = matches!(node.kind, Kind::Mul | Kind::MulLow);
            let waits = on_demand || product || graph.predecessors(index).next().is_none();
            let chained = node.carry_out() != Value::NONE && !on_demand;
            if node.is_store() || chained || !waits {
                self.schedule(self.unit[index]);
            }
        }
        if let Some(node) = graph.producer(graph.returned) {
            self.schedule(self.unit[node]);
        }
        self.order
    }

    /// Places a unit after the units that it needs, depth first.
    fn schedule(&mut self, root: usize) {
        let mut stack = vec![(root, false)];
        while let Some((unit, ready)) = stack.pop() {
            if ready {
                self.place_unit(unit);
            } else if !std::mem::replace(&mut self.visited[unit], true) {
                stack.push((unit, true));
                let needed = self.prerequisites(unit);
                stack.extend(needed.into_iter().rev().map(|unit| (unit, false)));
            }
        }
    }

    /// The units that touch flags and feed this one, directly or through nodes that do not.
    fn prerequisites(&mut self, unit: usize) -> Vec<usize> {
        let mut pending = self.chains[unit].clone();
        pending.extend(self.partner[unit].iter().flat_map(|&p| &self.chains[p]));
        let mut needed = Vec::new();
        while let Some(node) = pending.pop() {
            for before in self.graph.predecessors(node) {
                if !leaves_flags(self.graph, before, self.target) {
                    needed.push(self.unit[before]);
                } else if !std::mem::replace(&mut self.visited[before], true) {
                    pending.push(before);
                }
            }
        }
        needed.sort_unstable();
        needed.dedup();
        needed
    }

    /// Advances whichever chain needs nothing new, and else the one that is further behind.
    fn place_unit(&mut self, unit: usize) {
        let mut take = |first: usize| std::mem::take(&mut self.chains[first]);
        let chains = [take(unit), self.partner[unit].map(take).unwrap_or_default()];
        let mut done = [0, 0];
        loop {
            let next = |side: usize| Some((side, *chains[side].get(done[side])?));
            let waiting = |node| self.graph.predecessors(node).any(|p| !self.placed[p]);
            let fronts = [next(1), next(0)].into_iter().flatten();
            let best = fronts.min_by_key(|&(side, node)| (waiting(node), done[side], side));
            let Some((side, node)) = best else { return };
            done[side] += 1;
            self.place(node);
        }
    }

    /// Places a node, after whatever it still lacks.
    fn place(&mut self, root: usize) {
        let mut stack = vec![root];
        while let Some(&node) = stack.last() {
            let lacking = self.graph.predecessors(node).filter(|&p| !self.placed[p]);
            if let Some(before) = lacking.min() {
                stack.push(before);
                continue;
            }
            stack.pop();
            if !std::mem::replace(&mut self.placed[node], true) {
                self.order.push(node);
            }
        }
    }
}
