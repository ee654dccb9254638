//! A circuit as the planner wants it: equal gates merged, and the uses of each wire counted.

use std::collections::{BTreeSet, HashMap};

use ir::formula::{Circuit, Gate, Kind, Wire};

/// The checker sees that two wires are equal by unfolding both, so only shallow twins are merged.
const MOST_UNFOLDED: usize = 6;

/// A gate that some output needs.
pub struct Node {
    pub wire: Wire,
    pub gate: Gate,
    /// The wires to unfold in order to see that the wire equals this gate.
    pub unfolded: BTreeSet<Wire>,
}

pub struct Gates {
    pub kinds: Vec<Kind>,
    pub nodes: Vec<Node>,
    /// The wire of each output, and those to unfold in order to see that.
    pub results: Vec<(Wire, BTreeSet<Wire>)>,
    /// How many gates and outputs read each wire.
    pub uses: Vec<usize>,
    /// Whether anything but a sum or a difference reads it.
    pub is_factor: Vec<bool>,
}

pub fn operands(gate: &Gate) -> Vec<Wire> {
    match *gate {
        Gate::Constant(_) => Vec::new(),
        Gate::Addition(a, b) | Gate::Subtraction(a, b) | Gate::Multiplication(a, b) => vec![a, b],
        Gate::Selection(a, b, _) => vec![a, b],
    }
}

impl Gates {
    pub fn new(circuit: &Circuit) -> Gates {
        let first = circuit.kinds.len() + 1;
        let mut originals: Vec<_> = (0..first).map(|wire| (wire, BTreeSet::new())).collect();
        let (mut nodes, mut known) = (Vec::<Node>::new(), HashMap::<Gate, usize>::new());
        for (gate, wire) in circuit.gates.iter().zip(first..) {
            let twins = operands(gate)
                .into_iter()
                .flat_map(|w| originals[w].1.clone());
            let unfolded: BTreeSet<_> = twins.chain([wire]).collect();
            let own = |wire: Wire| originals[wire].0;
            let gate = match *gate {
                Gate::Constant(_) => gate.clone(),
                Gate::Addition(a, b) => Gate::Addition(own(a).min(own(b)), own(a).max(own(b))),
                Gate::Subtraction(a, b) => Gate::Subtraction(own(a), own(b)),
                Gate::Multiplication(a, b) => {
                    Gate::Multiplication(own(a).min(own(b)), own(a).max(own(b)))
                }
                Gate::Selection(a, b, c) => Gate::Selection(own(a), own(b), c),
            };
            let twin = known.get(&gate).map(|&index| &nodes[index]);
            match twin.map(|twin| (twin.wire, &twin.unfolded | &unfolded)) {
                Some(twin) if twin.1.len() <= MOST_UNFOLDED => originals.push(twin),
                _ => {
                    // A selection has no polynomial to unfold to.
                    if !matches!(gate, Gate::Selection(..)) {
                        known.insert(gate.clone(), nodes.len());
                    }
                    originals.push((wire, BTreeSet::new()));
                    nodes.push(Node {
                        wire,
                        gate,
                        unfolded,
                    });
                }
            }
        }
        let mut gates = Gates {
            kinds: circuit.kinds.clone(),
            nodes,
            results: circuit
                .results
                .iter()
                .map(|&wire| originals[wire].clone())
                .collect(),
            uses: vec![0; originals.len()],
            is_factor: vec![false; originals.len()],
        };
        gates.count_uses();
        gates
    }

    fn count_uses(&mut self) {
        for &(wire, _) in &self.results {
            self.uses[wire] += 1;
            self.is_factor[wire] = true;
        }
        for node in self.nodes.iter().rev() {
            let is_linear = matches!(node.gate, Gate::Addition(..) | Gate::Subtraction(..));
            if self.uses[node.wire] > 0 {
                for wire in operands(&node.gate) {
                    self.uses[wire] += 1;
                    self.is_factor[wire] |= !is_linear;
                }
            }
        }
        self.nodes.retain(|node| self.uses[node.wire] > 0);
    }
}
