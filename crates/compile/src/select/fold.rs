//! Lets instructions read memory themselves, in place of a load before them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::forms::Forms;
use crate::liveness::Distances;
use crate::machine::{Effect, Function, Instruction, Operand, Value};

/// The loads since the last store that may be repeated, by their results.
type Loads = FxHashMap<Value, Instruction>;

/// Folds each load that has one user. If registers are `scarce`, a load with several users is
/// repeated for each, which is cheaper than a spill. No load moves past a store.
pub fn fold_loads(
    function: &mut Function,
    index: usize,
    live_out: &Distances,
    forms: &Forms,
    scarce: bool,
) {
    let instructions = std::mem::take(&mut function.blocks[index].instructions);
    let mut reads: FxHashMap<Value, usize> = FxHashMap::default();
    instructions
        .iter()
        .flat_map(Instruction::reads)
        .for_each(|value| *reads.entry(value).or_default() += 1);
    let (mut loads, mut folded) = (Loads::default(), Vec::new());
    for mut instruction in instructions {
        let mut optional = None;
        match (instruction.effect, instruction.operands.first()) {
            (Effect::Load { .. }, Some(&Operand::Write(value, _))) => {
                if !live_out.contains_key(&value) && (scarce || reads.get(&value) == Some(&1)) {
                    loads.insert(value, instruction.clone());
                    optional = Some(value);
                }
            }
            (Effect::Store, _) => loads.clear(),
            _ => {
                if !fold(&mut instruction, &loads, forms, function.vex)
                    && let Some((first, second)) = instruction.commuting()
                    && loads.contains_key(first)
                {
                    std::mem::swap(first, second);
                    fold(&mut instruction, &loads, forms, function.vex);
                }
                if scarce && !instruction.reads_flags {
                    folded.extend(
                        load_again(function, &mut instruction, &loads).map(|load| (load, None)),
                    );
                }
            }
        }
        folded.push((instruction, optional));
    }
    let read: FxHashSet<Value> = folded
        .iter()
        .flat_map(|(instruction, _)| instruction.reads())
        .collect();
    folded.retain(|(_, optional)| optional.is_none_or(|value| read.contains(&value)));
    function.blocks[index].instructions = folded
        .into_iter()
        .map(|(instruction, _)| instruction)
        .collect();
}

fn fold(instruction: &mut Instruction, loads: &Loads, forms: &Forms, vex: bool) -> bool {
    for position in (0..instruction.operands.len()).rev() {
        if let Operand::Read(value, size) = instruction.operands[position]
            && let Some(load) = loads.get(&value)
            && matches!(load.operands[1], Operand::Memory(_, loaded) if loaded == size)
            && (size <= 8
                || load.effect == (Effect::Load { is_aligned: true })
                || vex && forms.is_vex(instruction.mnemonic))
            && forms.exists(instruction, Some(position))
        {
            (instruction.operands[position], instruction.effect) = (load.operands[1], load.effect);
            return true;
        }
    }
    false
}

/// Gives a load of its own to an operand that is overwritten, since that would need a copy anyway.
fn load_again(
    function: &mut Function,
    instruction: &mut Instruction,
    loads: &Loads,
) -> Option<Instruction> {
    let source = match (
        &mut instruction.operands[..],
        &mut instruction.fixed_reads[..],
    ) {
        ([Operand::Modify(source, ..), ..], _) | (_, [(source, _)]) => source,
        _ => return None,
    };
    let mut load = loads.get(source)?.clone();
    let Operand::Write(result, _) = &mut load.operands[0] else {
        return None;
    };
    function.sizes.push(function.sizes[source.index()]);
    function.constants.push(None);
    *source = Value(function.sizes.len() as u32 - 1);
    *result = *source;
    Some(load)
}
