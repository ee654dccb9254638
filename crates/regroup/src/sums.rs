//! Reads a program's additions as sums of many words.
//!
//! Additions that feed one another, and whose carries all go to one place, form a *stage*: its word
//! is their operands' total modulo 2^64, and its carries add up to the rest, in whatever order the
//! operands are added. Stages linked by carries are the columns of a sum. A column has several
//! stages where its word is read and then added to, as Montgomery's reduction does.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use ir::{Atom, Builder, Op, Program};

use crate::number::ZERO;

/// What is added to a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Addend {
    Word(Atom),
    /// Both words of a product.
    Product(Atom, Atom),
}

#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub addend: Addend,
    /// The column of its low word.
    pub column: usize,
    /// The first stage whose word includes it.
    pub stage: usize,
    /// How many stages must be read before it is added.
    pub phase: usize,
}

pub struct Stage {
    pub column: usize,
    /// The addition whose low result is its word.
    pub root: usize,
}

/// The total of some terms, modulo 2^(64·width).
pub struct Sum {
    pub width: usize,
    /// The lowest first.
    pub stages: Vec<Stage>,
    pub terms: Vec<Term>,
}

/// A program without repeated work, and its sums.
pub struct Analysis {
    pub program: Program,
    pub sums: Vec<Sum>,
    /// Whether each statement is an addition inside a sum.
    pub is_summed: Vec<bool>,
    /// Whether anything reads each statement's high result.
    pub has_high: Vec<bool>,
}

/// What becomes of a carry.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Zero,
    Dropped,
    /// It is added into the stage with this root.
    Into(usize),
}

/// The stage of each addition that can be regrouped, and the fate of that stage's carries.
type Membership = Vec<Option<(usize, Fate)>>;

/// A builder with the program's inputs and their bounds.
pub fn start(program: &Program, maxima: &[u64]) -> (Builder, Vec<Atom>) {
    let mut ir = Builder::new(64);
    let mut inputs = Vec::new();
    for (&bits, &max) in program.inputs.iter().zip(maxima) {
        let input = ir.input(bits);
        inputs.push(ir.assume_at_most(input, max));
    }
    (ir, inputs)
}

/// Folds what the bounds allow and merges equal operations, apart from those on carries. Also says
/// of each of the given statements whether its high result may be other than zero.
fn simplify(program: &Program, maxima: &[u64]) -> (Program, Vec<bool>) {
    let (mut ir, inputs) = start(program, maxima);
    let mut results: Vec<(Atom, Atom)> = Vec::new();
    let mut known = HashMap::new();
    let rename = |results: &[(Atom, Atom)], atom| match atom {
        Atom::Const(_) => atom,
        Atom::Input(i) => inputs[i as usize],
        Atom::Low(i) => results[i as usize].0,
        Atom::High(i) => results[i as usize].1,
    };
    for statement in &program.statements {
        let op = statement.op.map(|atom| rename(&results, atom));
        let mut push = || ir.at(statement.bits, |ir| ir.push(op));
        results.push(match op {
            Op::Add(..) | Op::Sub(..) => push(),
            Op::Mul(a, b) => {
                let key = (statement.bits, Op::Mul(a.min(b), a.max(b)));
                *known.entry(key).or_insert_with(push)
            }
            _ => *known.entry((statement.bits, op)).or_insert_with(push),
        });
    }
    let outputs = program.outputs.iter().map(|&atom| rename(&results, atom));
    let is_wide = results.iter().map(|&(_, high)| high != ZERO).collect();
    (ir.finish(outputs.collect()), is_wide)
}

struct Reader<'a> {
    program: &'a Program,
    is_wide: Vec<bool>,
    /// The statements that read each value. An output counts as one past the last.
    readers: HashMap<Atom, Vec<usize>>,
}

impl Analysis {
    pub fn of(program: &Program, maxima: &[u64]) -> Analysis {
        let program = simplify(program, maxima).0;
        let reader = Reader::new(&program, simplify(&program, maxima).1);
        let mut left_alone = BTreeSet::new();
        let (membership, sums) = loop {
            let membership = reader.membership(&left_alone);
            match reader.sums(&membership) {
                Ok(sums) => break (membership, sums),
                Err(misfits) => left_alone.extend(misfits),
            }
        };
        let indices = 0..program.statements.len() as u32;
        let has_high = indices.map(|i| reader.readers.contains_key(&Atom::High(i)));
        Analysis {
            is_summed: membership.iter().map(Option::is_some).collect(),
            has_high: has_high.collect(),
            sums,
            program,
        }
    }
}

impl<'a> Reader<'a> {
    fn new(program: &'a Program, is_wide: Vec<bool>) -> Self {
        let mut readers: HashMap<Atom, Vec<usize>> = HashMap::new();
        let statements = program.statements.iter().enumerate();
        let operands = statements.flat_map(|(i, s)| s.op.operands().map(move |atom| (atom, i)));
        let end = program.statements.len();
        for (atom, index) in operands.chain(program.outputs.iter().map(|&atom| (atom, end))) {
            readers.entry(atom).or_default().push(index);
        }
        Reader {
            program,
            is_wide,
            readers,
        }
    }

    /// The last statement first, since an addition's place depends on those that read it.
    fn membership(&self, left_alone: &BTreeSet<usize>) -> Membership {
        let mut membership: Membership = vec![None; self.program.statements.len() + 1];
        for (index, statement) in self.program.statements.iter().enumerate().rev() {
            let is_addition = statement.bits == 64 && matches!(statement.op, Op::Add(..));
            if !is_addition || left_alone.contains(&index) {
                continue;
            }
            let only_reader = |atom| match self.readers.get(&atom)?[..] {
                [reader] => membership[reader],
                _ => None,
            };
            let (low, high) = (Atom::Low(index as u32), Atom::High(index as u32));
            let fate = match only_reader(high) {
                Some((root, _)) => Fate::Into(root),
                None if self.readers.contains_key(&high) => continue,
                None if self.is_wide[index] => Fate::Dropped,
                None => Fate::Zero,
            };
            let joined = only_reader(low).filter(|stage| fate == Fate::Zero || fate == stage.1);
            membership[index] = joined.or(Some((index, fate)));
        }
        membership.pop();
        membership
    }

    /// The sums, or else the roots of the stages that fit in none.
    fn sums(&self, membership: &Membership) -> Result<Vec<Sum>, Vec<usize>> {
        let mut words: BTreeMap<usize, Vec<Atom>> = BTreeMap::new();
        let mut below: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        let mut tops = Vec::new();
        for (index, &member) in membership.iter().enumerate() {
            let Some((root, fate)) = member else { continue };
            let is_outside = |&atom: &Atom| match atom {
                Atom::Low(i) => membership[i as usize].is_none_or(|stage| stage.0 != root),
                Atom::High(i) => membership[i as usize].is_none(),
                _ => atom != ZERO,
            };
            let operands = self.program.statements[index].op.operands();
            let stage_words = words.entry(root).or_default();
            stage_words.extend(operands.filter(is_outside));
            match fate {
                _ if index != root => {}
                Fate::Into(above) => below.entry(above).or_default().push(root),
                _ => tops.push(root),
            }
        }
        let (mut sums, mut misfits) = (Vec::new(), Vec::new());
        for top in tops {
            let mut columns = vec![vec![top]];
            while let Some(mut roots) = below.remove(&columns[columns.len() - 1][0]) {
                // Each stage of a column must add to the word of the one before.
                let continues = |pair: &[usize]| words[&pair[1]].contains(&low_of(pair[0]));
                let broken = roots.windows(2).rposition(|pair| !continues(pair));
                misfits.extend(roots.drain(..broken.map_or(0, |at| at + 1)));
                // Only the first may receive carries.
                let later = roots[1..].iter().filter_map(|root| below.remove(root));
                misfits.extend(later.flatten());
                columns.push(roots);
            }
            columns.reverse();
            sums.push(self.sum(&columns, &words));
        }
        match misfits.is_empty() {
            true => Ok(sums),
            false => Err(misfits),
        }
    }

    fn sum(&self, columns: &[Vec<usize>], words: &BTreeMap<usize, Vec<Atom>>) -> Sum {
        let mut stages = Vec::new();
        let mut pending: Vec<Vec<Atom>> = Vec::new();
        for (column, roots) in columns.iter().enumerate() {
            for (place, &root) in roots.iter().enumerate() {
                let mut own = words[&root].clone();
                if place > 0 {
                    take(&mut own, low_of(roots[place - 1]));
                }
                stages.push(Stage { column, root });
                pending.push(own);
            }
        }
        let waits = self.waits(&stages);
        let mut terms = Vec::new();
        for (stage, &Stage { column, .. }) in stages.iter().enumerate() {
            let next_column = stages.iter().position(|s| s.column == column + 1);
            let is_first = stage == 0 || stages[stage - 1].column < column;
            for atom in std::mem::take(&mut pending[stage]) {
                let addend = self.addend(atom, next_column.map(|next| &mut pending[next]));
                let wait = statement_of(atom).map_or(0, |index| waits[index]);
                terms.push(Term {
                    addend,
                    column,
                    stage,
                    phase: if is_first { wait } else { stage },
                });
            }
        }
        Sum {
            width: columns.len(),
            stages,
            terms,
        }
    }

    /// A product's low word takes its high word from the next column, where that has one.
    fn addend(&self, atom: Atom, next_column: Option<&mut Vec<Atom>>) -> Addend {
        if let Atom::Low(index) = atom
            && let statement = self.program.statements[index as usize]
            && let (64, Op::Mul(a, b)) = (statement.bits, statement.op)
            && (!self.is_wide[index as usize]
                || next_column.is_none_or(|words| take(words, Atom::High(index))))
        {
            return Addend::Product(a, b);
        }
        Addend::Word(atom)
    }

    /// For each statement, how many of these stages it has to wait for.
    fn waits(&self, stages: &[Stage]) -> Vec<usize> {
        let mut waits = vec![0; self.program.statements.len()];
        for (rank, stage) in stages.iter().enumerate() {
            waits[stage.root] = rank + 1;
        }
        for index in stages[0].root..stages[stages.len() - 1].root {
            let operands = self.program.statements[index].op.operands();
            let earlier = operands.filter_map(statement_of).map(|i| waits[i]);
            waits[index] = earlier.fold(waits[index], usize::max);
        }
        waits
    }
}

fn low_of(statement: usize) -> Atom {
    Atom::Low(statement as u32)
}

/// The statement that makes a value.
pub fn statement_of(atom: Atom) -> Option<usize> {
    match atom {
        Atom::Low(index) | Atom::High(index) => Some(index as usize),
        _ => None,
    }
}

/// Removes one occurrence, and says whether there was one.
fn take(words: &mut Vec<Atom>, word: Atom) -> bool {
    let place = words.iter().position(|&other| other == word);
    place.map(|place| words.remove(place)).is_some()
}
