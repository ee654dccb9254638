//! Lays a function's blocks out one after another, and prints them for the GNU assembler.

use std::fmt::Write;

use iced_x86::{Formatter, GasFormatter, Mnemonic};

use crate::allocate::Allocation;
use crate::forms::Forms;
use crate::frame::{Frame, Step};
use crate::graph::Graph;
use crate::machine::{Argument, Base, Function, Line};
use crate::symbols::Symbols;
use crate::validate::Start;

pub struct Listing<'a> {
    pub function: &'a Function,
    pub graph: &'a Graph,
    pub allocation: &'a Allocation,
    pub frame: &'a Frame,
    pub forms: &'a Forms,
    pub symbols: &'a Symbols,
    /// The function's symbol.
    pub name: &'a str,
}

struct Printer<'a> {
    listing: &'a Listing<'a>,
    formatter: GasFormatter,
    text: String,
    /// Where the next instruction will be.
    here: Start,
    /// The edges whose moves stand apart, after the blocks.
    detours: Vec<(usize, usize)>,
}

/// The name of the symbol for a function's constants.
pub fn pool_name(function: &str) -> String {
    format!("{function}.pool")
}

impl Listing<'_> {
    /// The instructions, and where each block starts among them.
    pub fn print(&self) -> (String, Vec<Start>) {
        let mut formatter = GasFormatter::new();
        formatter.options_mut().set_uppercase_hex(false);
        formatter.options_mut().set_use_pseudo_ops(false);
        let mut printer = Printer {
            listing: self,
            formatter,
            text: String::new(),
            here: Start::default(),
            detours: Vec::new(),
        };
        let mut starts = vec![Start::default(); self.function.blocks.len()];
        self.frame
            .prologue()
            .into_iter()
            .for_each(|step| printer.step(step));
        for (place, &index) in self.graph.order.iter().enumerate() {
            if self.graph.latches(index).next().is_some() {
                printer.text += "\t.p2align 5\n";
                printer.here.is_padded = true;
            }
            starts[index] = printer.here;
            printer.label(index);
            printer.block(index, self.graph.order.get(place + 1).copied());
        }
        for (number, (index, edge)) in std::mem::take(&mut printer.detours).into_iter().enumerate()
        {
            printer.label(starts.len() + number);
            printer.edge(index, edge, None);
        }
        (printer.text, starts)
    }

    fn label(&self, label: usize) -> String {
        format!(".L{}.{label}", self.name)
    }
}

fn opposite(jump: Mnemonic) -> Mnemonic {
    use Mnemonic::{Ja, Jae, Jb, Jbe, Je, Jg, Jge, Jl, Jle, Jne};
    let pairs = [[Je, Jne], [Jb, Jae], [Jbe, Ja], [Jl, Jge], [Jle, Jg]];
    let pair = pairs
        .into_iter()
        .find(|pair| pair.contains(&jump))
        .expect("it is a conditional jump");
    pair[usize::from(pair[0] == jump)]
}

impl Printer<'_> {
    fn label(&mut self, label: usize) {
        let _ = writeln!(self.text, "{}:", self.listing.label(label));
    }

    fn step(&mut self, step: Step) {
        match step {
            Step::Line(line) => self.line(&line),
            Step::Unwind(directive) => _ = writeln!(self.text, "\t.cfi_{directive}"),
        }
    }

    fn block(&mut self, index: usize, next: Option<usize>) {
        let Listing {
            function,
            allocation,
            frame,
            graph,
            ..
        } = *self.listing;
        let (block, allocated) = (&function.blocks[index], &allocation.blocks[index]);
        let (last, lines) = allocated.lines.split_last().expect("a block has an end");
        lines.iter().for_each(|line| self.line(line));
        // Legacy SSE code elsewhere is slow while the upper halves are in use.
        let mut passed = block
            .instructions
            .last()
            .into_iter()
            .flat_map(|last| last.reads());
        if matches!(last.mnemonic, Mnemonic::Call | Mnemonic::Ret)
            && function.sizes.contains(&32)
            && passed.all(|value| function.sizes[value.index()] < 32)
        {
            self.line(&Line::new(Mnemonic::Vzeroupper, []));
        }
        match last.mnemonic {
            Mnemonic::Ret => frame
                .epilogue()
                .into_iter()
                .for_each(|step| self.step(step)),
            Mnemonic::Ud2 | Mnemonic::Call => self.line(last),
            Mnemonic::Jmp => self.edge(index, 0, next),
            jump => {
                let frequency = |edge: usize| {
                    graph
                        .frequency(index)
                        .min(graph.frequency(block.edges[edge].target))
                };
                let jumps_taken = |&direct: &usize| {
                    let detour = u64::from(!allocated.moves[1 - direct].is_empty());
                    frequency(direct) * u64::from(Some(block.edges[direct].target) != next)
                        + frequency(1 - direct) * (1 + detour)
                };
                let direct = (0..2)
                    .min_by_key(|edge| (jumps_taken(edge), frequency(*edge)))
                    .expect("there are two edges");
                let mut label = block.edges[1 - direct].target;
                if !allocated.moves[1 - direct].is_empty() {
                    label = function.blocks.len() + self.detours.len();
                    self.detours.push((index, 1 - direct));
                }
                self.line(&Line::new(
                    if direct == 0 { opposite(jump) } else { jump },
                    [Argument::Label(label)],
                ));
                self.edge(index, direct, next);
            }
        }
    }

    fn edge(&mut self, index: usize, edge: usize, next: Option<usize>) {
        let listing = self.listing;
        listing.allocation.blocks[index].moves[edge]
            .iter()
            .for_each(|line| self.line(line));
        let target = listing.function.blocks[index].edges[edge].target;
        if Some(target) != next {
            self.line(&Line::new(Mnemonic::Jmp, [Argument::Label(target)]));
        }
    }

    /// An operand that names a symbol or a label.
    fn symbolic(&self, argument: Argument) -> Option<String> {
        let name = |symbol: u32| &self.listing.symbols.list[symbol as usize].name;
        Some(match argument {
            Argument::Label(label) => self.listing.label(label),
            Argument::Symbol(symbol) if self.listing.symbols.list[symbol as usize].is_near => {
                name(symbol).clone()
            }
            Argument::Symbol(symbol) => format!("{}@PLT", name(symbol)),
            Argument::Memory(address, _) => match address.base {
                Base::Symbol(symbol) => format!("{}{:+}(%rip)", name(symbol), address.displacement),
                Base::Got(symbol) => format!("{}@GOTPCREL(%rip)", name(symbol)),
                Base::Pool => format!(
                    "{}{:+}(%rip)",
                    pool_name(self.listing.name),
                    address.displacement
                ),
                _ => return None,
            },
            _ => return None,
        })
    }

    fn line(&mut self, line: &Line) {
        let line = self.listing.frame.resolve(line.clone());
        let instruction = self.listing.forms.instruction(&line);
        self.text.push('\t');
        self.formatter.format_mnemonic(&instruction, &mut self.text);
        for operand in 0..self.formatter.operand_count(&instruction) {
            self.text += if operand == 0 { " " } else { ", " };
            let position = self
                .formatter
                .get_instruction_operand(&instruction, operand)
                .ok()
                .flatten();
            match position.and_then(|position| self.symbolic(line.arguments[position as usize])) {
                Some(text) => self.text += &text,
                None => self
                    .formatter
                    .format_operand(&instruction, &mut self.text, operand)
                    .expect("the formatter counted them"),
            }
        }
        self.text.push('\n');
        self.here = Start {
            instruction: self.here.instruction + 1,
            is_padded: false,
        };
    }
}
