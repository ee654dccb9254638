//! One function on its way from the importer to the assembler.

use crate::allocate::{Allocation, Location, Policy, Problem, allocate};
use crate::features::Features;
use crate::forms::Forms;
use crate::frame::Frame;
use crate::graph::Graph;
use crate::listing::Listing;
use crate::liveness::Liveness;
use crate::machine::Function;
use crate::program::Program;
use crate::schedule::{Dependences, Order};
use crate::select::{Planner, Selected, fold::fold_loads, select};
use crate::symbols::Symbols;
use crate::validate::{Claim, Where};

/// How many steps, each over one node, improve the order of a block that spills.
const SCHEDULING_STEPS: usize = 400_000;

/// What a search may change.
#[derive(Clone)]
pub struct Choices {
    pub orders: Vec<Order>,
    pub policies: Vec<Policy>,
}

pub struct Compilation {
    program: Program,
    pub features: Features,
    pub selected: Selected,
    pub graph: Graph,
    pub dependences: Vec<Dependences>,
    pub choices: Choices,
}

impl Compilation {
    pub fn new(
        program: Program,
        features: Features,
        symbols: &Symbols,
        forms: &Forms,
        planner: &mut Planner,
    ) -> Compilation {
        let (mut selected, graph) = select(&program, symbols, features, forms, planner);
        let function = &mut selected.function;
        let live = Liveness::new(function, &graph);
        let (mut dependences, mut orders) = (Vec::new(), Vec::new());
        let deepest = graph.depth.iter().max().copied().unwrap_or(0);
        for (index, live_out) in live.exit.iter().enumerate() {
            let of = |function: &Function| {
                Dependences::new(function, &function.blocks[index].instructions, live_out)
            };
            let unfolded = of(function);
            fold_loads(
                function,
                index,
                live_out,
                forms,
                unfolded.spills(&unfolded.as_written()) > 0,
            );
            let folded = of(function);
            orders.push(folded.best(if graph.depth[index] == deepest {
                SCHEDULING_STEPS
            } else {
                SCHEDULING_STEPS / 8
            }));
            dependences.push(folded);
        }
        let choices = Choices {
            policies: vec![Policy::default(); orders.len()],
            orders,
        };
        Compilation {
            program,
            features,
            selected,
            graph,
            dependences,
            choices,
        }
    }

    /// The instructions in the chosen order, and their registers.
    pub fn allocate(&self, choices: &Choices, forms: &Forms) -> (Function, Allocation) {
        let mut function = self.selected.function.clone();
        for ((block, dependences), order) in function
            .blocks
            .iter_mut()
            .zip(&self.dependences)
            .zip(&choices.orders)
        {
            block.instructions = dependences.arrange(&block.instructions, order);
        }
        let live = Liveness::new(&function, &self.graph);
        let allocation = allocate(Problem {
            function: &function,
            graph: &self.graph,
            live: &live,
            forms,
            policies: &choices.policies,
        });
        (function, allocation)
    }

    pub fn frame(&self, function: &Function, allocation: &Allocation) -> Frame {
        Frame::new(&self.program, function, allocation, |block| {
            self.graph.frequency(block)
        })
    }

    /// The text of the instructions, and what the validator needs to be told of them.
    pub fn finish(self, name: &str, symbols: &Symbols, forms: &Forms) -> (String, Claim) {
        let (function, allocation) = self.allocate(&self.choices, forms);
        let frame = self.frame(&function, &allocation);
        let listing = Listing {
            function: &function,
            graph: &self.graph,
            allocation: &allocation,
            frame: &frame,
            forms,
            symbols,
            name,
        };
        let (text, starts) = listing.print();
        let facts = allocation.blocks.iter().map(|block| {
            let located = block.entry.iter().flat_map(|(value, place)| {
                place.locations().map(move |location| (value, location))
            });
            let fact = |(value, location): (&crate::machine::Value, Location)| {
                let place = match location {
                    Location::Register(register) => Where::Register(register),
                    Location::Slot(slot) => {
                        frame.offset(slot).map_or_else(Where::Argument, Where::Slot)
                    }
                };
                (
                    place,
                    self.selected.facts[value.index()]
                        .clone()
                        .expect("a value that crosses blocks has a name"),
                )
            };
            located.map(fact).collect()
        });
        let boundaries = starts.into_iter().zip(facts).collect();
        (
            text,
            Claim {
                symbol: name.into(),
                program: self.program,
                frame: frame.shape,
                boundaries,
            },
        )
    }
}
