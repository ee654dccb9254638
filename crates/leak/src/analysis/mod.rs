//! The search for the facts that make a certificate, or for the places where there can be none.
//!
//! Nothing here is trusted where the result is "proved". Every step is the extracted checker's own
//! transfer function. This module decides only where to split paths, where to join them and into
//! what, and the checker then repeats the steps and confirms each join.

mod cells;
mod entry;
mod explore;
mod forms;
mod graph;
mod join;
mod limits;
mod loops;
mod provenance;
mod routes;
mod split;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use kernel::leak_check::check_leaks;
use kernel::leak_transfer::{Objection, Subject};
use kernel::{Fun, Int};
use rustc_hash::FxHashMap;
use x86::Program;

use self::entry::{Entry, Role};
pub use self::entry::{World, address_named};
pub use self::explore::Effort;
use self::explore::{Event, Explorer, Interrupt, Notes, is_leak};
use self::forms::{bounds, number};
use self::provenance::Slicer;
pub use self::provenance::Source;
use crate::lower::{Code, EXIT, Style, address_of, is_model};
use crate::policy::{Place, Request};
use crate::source::Sources;

/// The most combinations of global pointers and alignments.
const MAX_WORLDS: usize = 1024;

/// An instruction that the checker objects to, as it was first reached.
#[derive(Clone)]
pub struct Spot {
    /// If there is none, the calls nest too deep or a loop has no invariant.
    pub objection: Option<Objection>,
    /// The instruction, or the function of another file.
    pub address: u64,
    /// The file's own instruction: that one, or the one that went to it.
    pub site: u64,
    /// The calls that lead to it, outermost first.
    pub calls: Vec<u64>,
    /// The address of the function under test, and the choices made before it starts.
    pub entry: u64,
    pub world: World,
    /// The range of each argument that is a public number, on the way here.
    pub numbers: BTreeMap<usize, (i128, i128)>,
    /// For a leak, the secret and the instructions that it went through.
    pub provenance: Option<(Source, Vec<u64>)>,
}

/// The outcome of one search.
#[derive(Default)]
pub struct Attempt {
    pub leaks: Vec<Spot>,
    pub allowed: Vec<(Place, Spot)>,
    /// What could not be followed.
    pub gaps: Vec<Spot>,
    /// Whether the steps or the worlds ran out.
    pub is_exhausted: bool,
    /// Whether a world had no certificate that the checker accepted.
    pub is_unproved: bool,
    /// The instructions that make something public.
    pub declassifying: BTreeSet<u64>,
    /// The values that each global pointer was taken to have.
    pub pointers: BTreeMap<u64, BTreeSet<u64>>,
    /// The arguments that point to a block whose size varies.
    pub unsized_arguments: BTreeSet<usize>,
    /// The instructions and models of the functions that were entered.
    pub addresses: BTreeSet<u64>,
    pub steps: usize,
}

/// One function of a program, to be searched with more and more effort.
pub struct Analysis<'a> {
    pub program: &'a Program<'a>,
    pub sources: &'a Sources<'a>,
    /// Every value of the global pointer at an address, where they are known.
    pub dispatch: &'a dyn Fn(u64) -> Option<Vec<u64>>,
    pub request: &'a Request,
    /// Its address, or those of all that a resolver may choose.
    pub entries: &'a [u64],
}

/// The file's bytes, as the checker asks for them.
fn image(program: &Program) -> Fun<Int, Int> {
    let areas: BTreeMap<u64, Vec<u8>> = program
        .areas()
        .map(|(start, bytes, _)| (start, bytes.to_vec()))
        .collect();
    Fun::new(move |address: &Int| {
        let address = number(address) as u64;
        let byte = areas
            .range(..=address)
            .next_back()
            .and_then(|(start, bytes)| bytes.get((address - start) as usize));
        byte.copied().unwrap_or(0).into()
    })
}

impl Attempt {
    pub fn is_clean(&self) -> bool {
        self.leaks.is_empty() && self.gaps.is_empty() && !self.is_exhausted
    }
}

impl Analysis<'_> {
    pub fn attempt(&self, effort: Effort) -> Attempt {
        let style = Style {
            wide: false,
            names_copies: effort > Effort::Quick,
        };
        self.in_style(effort, style)
            .or_else(|| {
                self.in_style(
                    effort,
                    Style {
                        wide: true,
                        ..style
                    },
                )
            })
            .expect("no code has wider vectors")
    }

    /// Searches every world, unless the style is too narrow for the code.
    fn in_style(&self, effort: Effort, style: Style) -> Option<Attempt> {
        let max_steps = if effort == Effort::Quick {
            12_000_000
        } else {
            3_000_000
        };
        let (code, image) = (
            Code::new(self.program, style, &self.request.declassify),
            image(self.program),
        );
        let (mut attempt, mut notes) = (Attempt::default(), Notes::default());
        let mut worlds: Vec<_> = self
            .entries
            .iter()
            .rev()
            .map(|&pc| (pc, World::default()))
            .collect();
        let mut count = 0;
        while let Some((pc, world)) = worlds.pop() {
            let entry = Entry::new(
                self.program,
                &self.request.arguments,
                &self.request.secret,
                &world,
                effort > Effort::Quick,
            );
            let subject = Subject {
                code: Fun::new(|_| None),
                image: image.clone(),
                blocks: entry.blocks.iter().cloned().collect(),
            };
            let mut explorer = Explorer::new(
                &code,
                &subject,
                &entry,
                &world,
                self.dispatch,
                (effort, max_steps),
                notes,
            );
            match explorer.explore(pc) {
                Ok(()) => self.conclude(&explorer, pc, &mut attempt),
                Err(Interrupt::Wide) => return None,
                Err(Interrupt::Worlds(finer)) if count + finer.len() <= MAX_WORLDS => {
                    count += finer.len();
                    worlds.extend(finer.into_iter().rev().map(|world| (pc, world)));
                }
                Err(_) => {
                    attempt.is_exhausted = true;
                    worlds.clear();
                }
            }
            notes = explorer.notes;
        }
        attempt.addresses = code.steps().into_iter().map(address_of).collect();
        Some(Attempt {
            steps: notes.steps,
            declassifying: notes.declassifying,
            ..attempt
        })
    }

    /// Sorts out what a world's search met, and has its certificate checked if nothing stands against it.
    fn conclude(&self, explorer: &Explorer, pc: u64, attempt: &mut Attempt) {
        let mut slicer = None;
        let (mut revealed, mut seen) = (BTreeSet::new(), BTreeSet::new());
        for event in explorer
            .events
            .iter()
            .filter(|event| seen.insert((event.pc, event.site)))
        {
            let leaks = event.objection.as_ref().is_some_and(is_leak);
            let allowance = self
                .request
                .allow
                .iter()
                .find(|place| leaks && self.covers(place, event));
            revealed.extend(allowance.map(|_| event.pc));
            let mut known = attempt
                .leaks
                .iter()
                .chain(&attempt.gaps)
                .chain(attempt.allowed.iter().map(|(_, spot)| spot));
            if known.any(|spot| {
                spot.site == event.site
                    && spot.objection == event.objection
                    && spot.address == address_of(event.pc)
            }) {
                continue;
            }
            let numbers = explorer
                .entry
                .numbers
                .iter()
                .filter_map(|(&index, form)| Some((index, bounds(&event.fact.known, form)?)));
            let trace = || {
                slicer
                    .get_or_insert_with(|| Slicer::new(explorer, &self.request.arguments))
                    .trace(event)
            };
            let spot = Spot {
                objection: event.objection,
                address: address_of(event.pc),
                site: event.site,
                calls: event
                    .calls
                    .iter()
                    .map(|&call| address_of(call))
                    .filter(|&call| call != event.site)
                    .collect(),
                entry: pc,
                world: explorer.world.clone(),
                numbers: numbers.collect(),
                provenance: (leaks && allowance.is_none()).then(trace),
            };
            match allowance {
                Some(place) => attempt.allowed.push((place.clone(), spot)),
                None if leaks => attempt.leaks.push(spot),
                None => attempt.gaps.push(spot),
            }
        }
        for (&address, &value) in &explorer.world.pointers {
            attempt.pointers.entry(address).or_default().insert(value);
        }
        let varying = explorer.entry.areas.iter().filter(|area| area.tag != 0);
        attempt.unsized_arguments.extend(varying.filter_map(|area| {
            if let Role::Argument(index) = area.role {
                Some(index)
            } else {
                None
            }
        }));
        attempt.is_unproved =
            attempt.is_unproved || !attempt.is_clean() || !prove(explorer, pc, &revealed);
    }

    fn covers(&self, place: &Place, event: &Event) -> bool {
        let model = crate::lower::model_name(address_of(event.pc));
        model.is_some_and(|(name, _)| *place == Place::Symbol(name.to_owned()))
            || self.sources.lies_in(event.site, place)
    }
}

/// Whether the extracted checker accepts the search's certificate.
fn prove(explorer: &Explorer, pc: u64, revealed: &BTreeSet<u64>) -> bool {
    // A model is shared by all its callers, so a leak that is declared in it would be declared for all.
    let Some((first, nodes)) = explorer
        .routes
        .certificate()
        .filter(|_| !revealed.iter().any(|&pc| is_model(address_of(pc))))
    else {
        return false;
    };
    let steps = explorer.code.steps().into_iter().chain([EXIT]);
    let steps: FxHashMap<u64, Rc<_>> = steps
        .filter_map(|pc| Some((pc, explorer.code.at(pc, revealed.contains(&pc))?)))
        .collect();
    let code = Fun::new(move |pc: &Int| Some(steps.get(&pc.to()?)?.instruction.clone()));
    check_leaks(
        &Subject {
            code,
            ..explorer.subject.clone()
        },
        &pc.into(),
        &explorer.entry.fact,
        &first,
        &nodes,
    )
}
