//! A function's blocks, and the numbering of its locals and labels.

use std::borrow::Cow;
use std::collections::HashMap;

use super::instruction::{OTHER_TERMINATORS, UNREAD};
use super::{Parser, Result};
use crate::lexer::{Token, text_of};
use crate::{Block, Callee, Function, Instruction, Label, Local, Op, Type};

/// Names, numbered at their first mention, which may come before their definition.
#[derive(Default)]
struct Names<'a> {
    numbers: HashMap<Cow<'a, str>, u32>,
    /// The name, the line of its first mention, and the rank of its definition.
    entries: Vec<(Cow<'a, str>, u32, Option<u32>)>,
    defined: u32,
}

impl<'a> Names<'a> {
    fn mention(&mut self, name: Cow<'a, str>, line: u32) -> u32 {
        *self.numbers.entry(name).or_insert_with_key(|name| {
            self.entries.push((name.clone(), line, None));
            self.entries.len() as u32 - 1
        })
    }

    /// Whether this is the first definition.
    fn define(&mut self, number: u32) -> bool {
        self.defined += 1;
        self.entries[number as usize]
            .2
            .replace(self.defined - 1)
            .is_none()
    }
}

/// What is known inside one function.
#[derive(Default)]
pub(super) struct Scope<'a> {
    /// The function's result type, or `None` outside a function.
    pub result: Option<Type>,
    locals: Names<'a>,
    types: Vec<Type>,
    labels: Names<'a>,
    /// The name of the next value or block that has none.
    unnamed: u64,
}

impl<'a> Scope<'a> {
    fn name(&mut self, given: Option<&'a str>) -> Cow<'a, str> {
        let name = given.map_or_else(|| Cow::Owned(self.unnamed.to_string()), Cow::Borrowed);
        if let Ok(number) = name.parse::<u32>() {
            self.unnamed = u64::from(number) + 1;
        }
        name
    }
}

fn ends_block(op: &Op) -> bool {
    match op {
        Op::Return(_) | Op::Jump(_) | Op::Branch { .. } | Op::Switch { .. } | Op::Unreachable => {
            true
        }
        Op::Other(opcode) => OTHER_TERMINATORS.contains(&opcode.as_str()),
        _ => false,
    }
}

fn labels_of(op: &mut Op) -> Vec<&mut Label> {
    match op {
        Op::Jump(label) => vec![label],
        Op::Branch {
            if_true, if_false, ..
        } => vec![if_true, if_false],
        Op::Switch { default, cases, .. } => cases
            .iter_mut()
            .map(|case| &mut case.1)
            .chain([default])
            .collect(),
        Op::Phi(incoming) => incoming.iter_mut().map(|edge| &mut edge.1).collect(),
        _ => Vec::new(),
    }
}

impl<'a> Parser<'a> {
    pub(super) fn use_local(
        &mut self,
        name: impl Into<Cow<'a, str>>,
        ty: &Type,
        line: u32,
    ) -> Result<Local> {
        let number = self.scope.locals.mention(name.into(), line);
        let name = &self.scope.locals.entries[number as usize].0;
        if self.scope.result.is_none() {
            return self.fail_at(line, format!("`%{name}` is used outside a function"));
        }
        match self.scope.types.get_mut(number as usize) {
            None => self.scope.types.push(ty.clone()),
            Some(known) if *known == UNREAD => *known = ty.clone(),
            Some(known) if known == ty || *ty == UNREAD => {}
            Some(known) => {
                let message = format!("`%{name}` has type {ty} here, and {known} elsewhere");
                return self.fail_at(line, message);
            }
        }
        Ok(Local(number))
    }

    pub(super) fn define_local(
        &mut self,
        given: Option<&'a str>,
        ty: &Type,
        line: u32,
    ) -> Result<Local> {
        let name = self.scope.name(given);
        let local = self.use_local(name.clone(), ty, line)?;
        if !self.scope.locals.define(local.0) {
            return self.fail_at(line, format!("`%{name}` is defined twice"));
        }
        Ok(local)
    }

    pub(super) fn label(&mut self) -> Result<Label> {
        let Token::Name('%', name) = self.lexer.token else {
            return self.expected("a label");
        };
        let label = Label(self.scope.labels.mention(name.into(), self.lexer.line));
        self.lexer.advance();
        Ok(label)
    }

    /// The blocks, after the opening brace.
    pub(super) fn body(&mut self, function: &mut Function) -> Result<()> {
        while function.blocks.is_empty() || !self.eat_mark('}') {
            function.blocks.push(self.block(function)?);
        }
        let scope = std::mem::take(&mut self.scope);
        if let Some((name, line, _)) = scope
            .locals
            .entries
            .iter()
            .chain(&scope.labels.entries)
            .find(|entry| entry.2.is_none())
        {
            return self.fail_at(*line, format!("`%{name}` is used but never defined"));
        }
        for instruction in function
            .blocks
            .iter_mut()
            .flat_map(|block| &mut block.instructions)
        {
            for label in labels_of(&mut instruction.op) {
                label.0 = scope.labels.entries[label.0 as usize].2.unwrap_or_default();
            }
            if instruction.ty == UNREAD {
                instruction.ty = instruction
                    .result
                    .map_or(Type::Void, |local| scope.types[local.0 as usize].clone());
            }
        }
        function.locals = scope.types;
        Ok(())
    }

    fn block(&mut self, function: &Function) -> Result<Block> {
        let (line, mut given) = (self.lexer.line, None);
        if let Token::Label(name) = self.lexer.token {
            given = Some(name);
            self.lexer.advance();
        }
        let name = self.scope.name(given);
        let number = self.scope.labels.mention(name.clone(), line);
        if !self.scope.labels.define(number) {
            return self.fail_at(line, format!("the label `{name}` is defined twice"));
        }
        let mut instructions: Vec<Instruction> = Vec::new();
        while !instructions.last().is_some_and(|last| ends_block(&last.op)) {
            if let Token::Name('#', _) = self.lexer.token {
                // A debug record, as release 19 prints them.
                self.lexer.drop_line();
                continue;
            }
            let mut instruction = self.instruction()?;
            if function.subprogram.is_some() && instruction.location.file == self.file {
                // Clang gives some instructions no line, and the user has never seen the IR.
                instruction.location = instructions
                    .last()
                    .map_or(&function.location, |last| &last.location)
                    .clone();
            }
            if !matches!(&instruction.op, Op::Call(call) if matches!(&call.callee, Callee::Named(name) if name.starts_with("llvm.dbg.")))
            {
                instructions.push(instruction);
            }
        }
        Ok(Block {
            name: text_of(&name),
            instructions,
        })
    }

    fn instruction(&mut self) -> Result<Instruction> {
        let (line, mut given) = (self.lexer.line, None);
        if let Token::Name('%', name) = self.lexer.token {
            given = Some(name);
            self.lexer.advance();
            self.mark('=')?;
        }
        let (op, ty) = self.operation()?;
        let debug = self.rest_of_instruction(&op)?;
        let result = match (given, &ty) {
            (Some(name), Type::Void) => {
                return self.fail_at(
                    line,
                    format!("`%{name}` names an instruction without a result"),
                );
            }
            (None, Type::Void) => None,
            (None, _) if ty == UNREAD => None,
            _ => Some(self.define_local(given, &ty, line)?),
        };
        Ok(Instruction {
            result,
            ty,
            op,
            location: self.locate(debug, line),
        })
    }

    /// Attachments, a call's attributes, or all of an instruction that is not read. Returns `!dbg`.
    fn rest_of_instruction(&mut self, op: &Op) -> Result<Option<u32>> {
        let mut debug = None;
        while !self.at_line_end()
            || matches!(
                self.lexer.token,
                Token::Word("to" | "cleanup" | "catch" | "filter")
            )
        {
            match self.lexer.token {
                Token::Name('!', _) => debug = self.attachment()?.or(debug),
                Token::Mark(',') if matches!(self.lexer.second(), Token::Name('!', _)) => {
                    self.skip()?
                }
                _ if matches!(op, Op::Call(_) | Op::Float(_) | Op::Other(_)) => self.skip()?,
                _ => return self.expected("the end of the instruction"),
            }
        }
        Ok(debug)
    }
}
