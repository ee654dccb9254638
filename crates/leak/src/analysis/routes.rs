//! The record of the paths that were followed, from which the certificate is read.

use std::collections::BTreeMap;
use std::rc::Rc;

use kernel::leak_check::{Node, Route};
use kernel::leak_transfer::Fact;
use kernel::{Int, List};

use super::forms::{Symbol, Terms, Witness, number};

/// Instructions that follow each other without a choice.
pub struct Stretch {
    pub pc: u64,
    pub fact: Fact,
    pub steps: usize,
    pub end: End,
}

/// What follows a stretch. Stretches are named by their indices.
#[derive(Clone)]
pub enum End {
    /// The path was given up, so there is no certificate.
    Lost,
    Stop,
    Fork([usize; 2]),
    /// Whether the terms are at most the bound, or not.
    Cases(Terms, i128, [usize; 2]),
    Arrive(usize, Witness),
}

/// A point where paths parted.
pub struct Ancestor {
    parent: Option<Rc<Ancestor>>,
    depth: usize,
    /// The symbols that all its descendants share.
    pub symbols: Symbol,
}

impl Ancestor {
    pub fn new(parent: Option<Rc<Ancestor>>, fact: &Fact) -> Rc<Ancestor> {
        let depth = parent.as_ref().map_or(0, |parent| parent.depth + 1);
        Rc::new(Ancestor {
            parent,
            depth,
            symbols: number(&fact.symbols) as Symbol,
        })
    }

    pub fn common<'a>(mut a: &'a Rc<Ancestor>, mut b: &'a Rc<Ancestor>) -> Rc<Ancestor> {
        while !Rc::ptr_eq(a, b) {
            let deeper = if a.depth >= b.depth { &mut a } else { &mut b };
            *deeper = deeper
                .parent
                .as_ref()
                .expect("all paths start at the entry");
        }
        a.clone()
    }
}

/// A path that is being followed.
#[derive(Clone)]
pub struct Path {
    pub pc: u64,
    /// The latest of the file's own instructions.
    pub site: u64,
    pub fact: Fact,
    /// Its stretch, and the steps taken in it so far.
    pub stretch: usize,
    pub steps: usize,
    pub ancestor: Rc<Ancestor>,
    /// Paths of different cases are kept apart. The case is named by a stretch, or 0.
    pub case: usize,
    /// How many times the case has been halved.
    pub case_depth: u32,
    /// How many times the path has been split since its block began.
    pub splits: u32,
    /// Whether an instruction has run since its last node, so that it may arrive at another.
    pub has_moved: bool,
    /// The symbols that it had when its fact was last tidied.
    pub tidy_symbols: i128,
}

/// All the stretches. Following a path again overwrites what was recorded for it.
#[derive(Default)]
pub struct Routes(pub Vec<Stretch>);

impl Routes {
    /// A path at the start of a new stretch, which is otherwise like another.
    pub fn start(&mut self, like: &Path, pc: u64, fact: Fact) -> Path {
        self.0.push(Stretch {
            pc,
            fact: fact.clone(),
            steps: 0,
            end: End::Lost,
        });
        Path {
            pc,
            fact,
            stretch: self.0.len() - 1,
            steps: 0,
            has_moved: false,
            ..like.clone()
        }
    }

    pub fn end(&mut self, path: &Path, end: End) {
        let stretch = &mut self.0[path.stretch];
        (stretch.steps, stretch.end) = (path.steps, end);
    }

    /// Ends a path with a choice between two others.
    pub fn part(
        &mut self,
        path: &Path,
        ways: [(u64, Fact); 2],
        end: impl FnOnce([usize; 2]) -> End,
    ) -> [Path; 2] {
        let parent = Path {
            ancestor: Ancestor::new(Some(path.ancestor.clone()), &ways[0].1),
            ..path.clone()
        };
        let paths = ways.map(|(pc, fact)| Path {
            has_moved: path.has_moved,
            ..self.start(&parent, pc, fact)
        });
        self.end(path, end([paths[0].stretch, paths[1].stretch]));
        paths
    }

    /// The route from the entry and the nodes, unless a path was given up.
    pub fn certificate(&self) -> Option<(Route, List<Node>)> {
        let mut numbers = Numbers::default();
        let first = self.route(0, &mut numbers)?;
        let mut nodes = Vec::new();
        while let Some(&index) = numbers.stretches.get(nodes.len()) {
            let stretch = &self.0[index];
            nodes.push(Node {
                node_pc: stretch.pc.into(),
                node_fact: stretch.fact.clone(),
                node_route: self.route(index, &mut numbers)?,
            });
        }
        Some((first, nodes.into_iter().collect()))
    }

    fn route(&self, index: usize, numbers: &mut Numbers) -> Option<Route> {
        let stretch = &self.0[index];
        let mut both = |[a, b]: [usize; 2]| {
            Some((
                Rc::new(self.route(a, numbers)?),
                Rc::new(self.route(b, numbers)?),
            ))
        };
        let end = match &stretch.end {
            End::Lost => return None,
            End::Stop => Route::Finish,
            End::Fork(ways) => both(*ways).map(|(a, b)| Route::Fork(a, b))?,
            End::Cases(terms, bound, ways) => {
                both(*ways).map(|(a, b)| Route::Cases(terms.clone(), Int::small(*bound), a, b))?
            }
            End::Arrive(node, witness) => {
                let (mut node, mut witness) = (*node, witness.clone());
                // The checker wants an instruction between two nodes.
                while let Stretch {
                    steps: 0,
                    end: End::Arrive(next, further),
                    ..
                } = &self.0[node]
                {
                    (node, witness) = (*next, witness.before(further));
                }
                Route::Arrive(numbers.of(node).into(), witness.table())
            }
        };
        Some(if stretch.steps == 0 {
            end
        } else {
            Route::Steps(stretch.steps.into(), Rc::new(end))
        })
    }
}

/// Numbers for the stretches that start at nodes.
#[derive(Default)]
struct Numbers {
    numbers: BTreeMap<usize, usize>,
    stretches: Vec<usize>,
}

impl Numbers {
    fn of(&mut self, stretch: usize) -> usize {
        *self.numbers.entry(stretch).or_insert_with(|| {
            self.stretches.push(stretch);
            self.stretches.len() - 1
        })
    }
}
