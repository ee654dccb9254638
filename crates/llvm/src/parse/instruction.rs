//! Instructions, and the constant expressions that share their syntax.

use std::sync::Arc;

use super::{Parser, Result};
use crate::lexer::{Token, text_of};
use crate::{Binary, Call, Callee, Cast, Flags, Label, Op, Operand, Predicate, Type, Value};

/// The type of a result whose instruction is not read. A use of it gives the real one.
pub(super) const UNREAD: Type = Type::Other("an unread type");

const FLOAT_OPCODES: [&str; 13] = [
    "fneg", "fadd", "fsub", "fmul", "fdiv", "frem", "fcmp", "fptrunc", "fpext", "fptoui", "fptosi",
    "uitofp", "sitofp",
];
const OTHER_OPCODES: [&str; 8] = [
    "fence",
    "cmpxchg",
    "atomicrmw",
    "va_arg",
    "landingpad",
    "catchpad",
    "cleanuppad",
    "addrspacecast",
];
pub(super) const OTHER_TERMINATORS: [&str; 7] = [
    "invoke",
    "callbr",
    "indirectbr",
    "resume",
    "catchswitch",
    "catchret",
    "cleanupret",
];

fn binary(opcode: &str) -> Option<Binary> {
    Some(match opcode {
        "add" => Binary::Add,
        "sub" => Binary::Sub,
        "mul" => Binary::Mul,
        "udiv" => Binary::UDiv,
        "sdiv" => Binary::SDiv,
        "urem" => Binary::URem,
        "srem" => Binary::SRem,
        "shl" => Binary::Shl,
        "lshr" => Binary::LShr,
        "ashr" => Binary::AShr,
        "and" => Binary::And,
        "or" => Binary::Or,
        "xor" => Binary::Xor,
        _ => return None,
    })
}

fn cast(opcode: &str) -> Option<Cast> {
    Some(match opcode {
        "trunc" => Cast::Trunc,
        "zext" => Cast::ZExt,
        "sext" => Cast::SExt,
        "bitcast" => Cast::Bitcast,
        "ptrtoint" => Cast::PtrToInt,
        "inttoptr" => Cast::IntToPtr,
        _ => return None,
    })
}

fn predicate(word: &str) -> Option<Predicate> {
    Some(match word {
        "eq" => Predicate::Eq,
        "ne" => Predicate::Ne,
        "ult" => Predicate::Ult,
        "ule" => Predicate::Ule,
        "ugt" => Predicate::Ugt,
        "uge" => Predicate::Uge,
        "slt" => Predicate::Slt,
        "sle" => Predicate::Sle,
        "sgt" => Predicate::Sgt,
        "sge" => Predicate::Sge,
        _ => return None,
    })
}

/// `lane`, or a vector of it if `shape` is a vector.
fn shaped(shape: &Type, lane: Type) -> Type {
    match shape {
        Type::Vector(lanes, _) => Type::Vector(*lanes, Arc::new(lane)),
        _ => lane,
    }
}

fn converts(op: Cast, from: &Type, to: &Type) -> bool {
    let same_shape = shaped(from, Type::Void) == shaped(to, Type::Void);
    match (op, from.lane(), to.lane()) {
        (_, Type::Other(_), _) | (_, _, Type::Other(_)) => true,
        (Cast::Trunc, Type::Int(from), Type::Int(to)) => same_shape && from > to,
        (Cast::ZExt | Cast::SExt, Type::Int(from), Type::Int(to)) => same_shape && from < to,
        (Cast::PtrToInt, Type::Pointer, Type::Int(_))
        | (Cast::IntToPtr, Type::Int(_), Type::Pointer) => same_shape,
        (Cast::Bitcast, ..) => from.bits() == to.bits() && from.bits() > 0,
        _ => false,
    }
}

type Typed = (Op, Type);

impl Parser<'_> {
    fn require(&self, holds: bool, opcode: &str) -> Result<()> {
        // The next token is often on the next line already.
        let line = self.lexer.line - u32::from(self.lexer.starts_line);
        if holds {
            Ok(())
        } else {
            self.fail_at(
                line,
                format!("the operands of `{opcode}` have the wrong types"),
            )
        }
    }

    fn flags(&mut self) -> Result<Flags> {
        let mut flags = Flags::default();
        while let Token::Word(word) = self.lexer.token {
            match word {
                "nuw" => flags.nuw = true,
                "nsw" => flags.nsw = true,
                "exact" => flags.exact = true,
                "disjoint" => flags.disjoint = true,
                "nneg" => flags.nneg = true,
                "inbounds" => flags.inbounds = true,
                "nusw" | "samesign" | "inrange" | "fast" | "nnan" | "ninf" | "nsz" | "arcp"
                | "contract" | "afn" | "reassoc" => {}
                _ => break,
            }
            self.lexer.advance();
            if word == "inrange" {
                self.skip_parentheses()?;
            }
        }
        Ok(flags)
    }

    /// A constant expression after its opcode, if it is one.
    pub(super) fn expression(&mut self, opcode: &str) -> Result<Option<Typed>> {
        self.computation(opcode, true)
    }

    /// The operations that are also constant expressions. There, the operands stand in parentheses
    /// and each has its type.
    fn computation(&mut self, opcode: &str, constant: bool) -> Result<Option<Typed>> {
        let named = [
            "icmp",
            "select",
            "getelementptr",
            "extractelement",
            "insertelement",
            "shufflevector",
        ];
        if binary(opcode).is_none() && cast(opcode).is_none() && !named.contains(&opcode) {
            return Ok(None);
        }
        let flags = self.flags()?;
        let mut comparison = None;
        if opcode == "icmp" {
            let Token::Word(word) = self.lexer.token else {
                return self.expected("a predicate");
            };
            let Some(found) = predicate(word) else {
                return self.expected("a predicate");
            };
            comparison = Some(found);
            self.lexer.advance();
        }
        let operands = |p: &mut Self| {
            if opcode == "getelementptr" {
                return p.offset(flags);
            }
            let first = p.operand()?;
            let (typed, well_typed) = if let Some(op) = cast(opcode) {
                p.expect(Token::Word("to"))?;
                let to = p.ty()?;
                let valid = converts(op, &first.ty, &to);
                (
                    (
                        Op::Cast {
                            op,
                            flags,
                            value: first,
                        },
                        to,
                    ),
                    valid,
                )
            } else if let Some(op) = binary(opcode) {
                let (ty, right) = (first.ty.clone(), p.second_of(&first, constant)?);
                let valid = matches!(ty.lane(), Type::Int(_)) && right.ty == ty;
                (
                    (
                        Op::Binary {
                            op,
                            flags,
                            left: first,
                            right,
                        },
                        ty,
                    ),
                    valid,
                )
            } else if let Some(predicate) = comparison {
                let (ty, right) = (
                    shaped(&first.ty, Type::Int(1)),
                    p.second_of(&first, constant)?,
                );
                let valid = matches!(
                    first.ty.lane(),
                    Type::Int(_) | Type::Pointer | Type::Other(_)
                ) && right.ty == first.ty;
                (
                    (
                        Op::Compare {
                            predicate,
                            left: first,
                            right,
                        },
                        ty,
                    ),
                    valid,
                )
            } else {
                p.choice(opcode, first)?
            };
            p.require(well_typed, opcode)?;
            Ok(typed)
        };
        if constant {
            self.parenthesized(operands)
        } else {
            operands(self)
        }
        .map(Some)
    }

    fn second_of(&mut self, first: &Operand, constant: bool) -> Result<Operand> {
        self.mark(',')?;
        if constant {
            self.operand()
        } else {
            self.operand_of(first.ty.clone())
        }
    }

    /// `select` and the operations on lanes, and whether their types agree.
    fn choice(&mut self, opcode: &str, first: Operand) -> Result<(Typed, bool)> {
        let second = self.next_operand()?;
        let (ty, is_vector) = (first.ty.clone(), matches!(first.ty, Type::Vector(..)));
        if opcode == "extractelement" {
            let valid = is_vector && matches!(second.ty, Type::Int(_));
            return Ok((
                (
                    Op::ExtractElement {
                        vector: first,
                        index: second,
                    },
                    ty.lane().clone(),
                ),
                valid,
            ));
        }
        let third = self.next_operand()?;
        Ok(match opcode {
            "select" => {
                let valid = second.ty == third.ty
                    && (ty == Type::Int(1) || ty == shaped(&second.ty, Type::Int(1)));
                let ty = second.ty.clone();
                (
                    (
                        Op::Select {
                            condition: first,
                            if_true: second,
                            if_false: third,
                        },
                        ty,
                    ),
                    valid,
                )
            }
            "insertelement" => {
                let valid =
                    is_vector && second.ty == *ty.lane() && matches!(third.ty, Type::Int(_));
                (
                    (
                        Op::InsertElement {
                            vector: first,
                            element: second,
                            index: third,
                        },
                        ty,
                    ),
                    valid,
                )
            }
            _ => {
                let mask = mask_of(&third, &ty).filter(|_| second.ty == ty);
                let (valid, result) = (mask.is_some(), shaped(&third.ty, ty.lane().clone()));
                (
                    (
                        Op::Shuffle {
                            left: first,
                            right: second,
                            mask: mask.unwrap_or_default(),
                        },
                        result,
                    ),
                    valid,
                )
            }
        })
    }

    /// Takes a comma unless what follows it is an attachment or an alignment.
    fn more_operands(&mut self) -> bool {
        self.lexer.token == Token::Mark(',')
            && !matches!(
                self.lexer.second(),
                Token::Name('!', _) | Token::Word("align" | "addrspace")
            )
            && self.eat_mark(',')
    }

    fn offset(&mut self, mut flags: Flags) -> Result<Typed> {
        // The first index steps over whole objects, as if they were in an array.
        let mut within = Type::Array(0, Arc::new(self.ty()?));
        let base = self.next_operand()?;
        self.require(
            matches!(base.ty.lane(), Type::Pointer | Type::Other(_)),
            "getelementptr",
        )?;
        let (mut result, mut offset, mut indices) = (base.ty.clone(), 0i64, Vec::new());
        while self.more_operands() {
            self.eat_word("inrange");
            let index = self.operand()?;
            self.require(matches!(index.ty.lane(), Type::Int(_)), "getelementptr")?;
            if let Type::Vector(..) = index.ty {
                result = shaped(&index.ty, Type::Pointer);
            }
            let known = match (&index.value, index.ty.bits()) {
                (Value::Int(number), bits @ 1..=128) => {
                    Some(((*number as i128) << (128 - bits) >> (128 - bits)) as i64)
                }
                _ => None,
            };
            flags.subscript = match within {
                Type::Array(length @ 1.., _) => Some((length, known)),
                _ => None,
            };
            let field = known.and_then(|known| within.member(known as u64));
            within = match (&within, field) {
                (Type::Array(_, element) | Type::Vector(_, element), _)
                    if !matches!(**element, Type::Other(_)) =>
                {
                    match known {
                        Some(known) => {
                            offset = offset.wrapping_add(known.wrapping_mul(element.size() as i64))
                        }
                        None => indices.push((index, element.size())),
                    }
                    (**element).clone()
                }
                (Type::Struct(_), Some((field, start))) => {
                    offset = offset.wrapping_add(start as i64);
                    field.clone()
                }
                _ => return self.fail("an index of `getelementptr` selects nothing"),
            };
        }
        Ok((
            Op::Offset {
                base,
                offset,
                indices,
                flags,
            },
            result,
        ))
    }

    /// The indices of `extractvalue` or `insertvalue`, and the type that they select.
    fn path(&mut self, aggregate: &Type) -> Result<(Vec<u32>, Type)> {
        let (mut path, mut ty) = (Vec::new(), aggregate);
        while self.more_operands() {
            let index: u32 = self.number()?;
            let Some((member, _)) = ty.member(index.into()) else {
                return self.fail(format!("{ty} has no member {index}"));
            };
            ty = member;
            path.push(index);
        }
        Ok((path, ty.clone()))
    }

    fn stated_alignment(&mut self, ty: &Type) -> Result<u64> {
        if self.lexer.token == Token::Mark(',') && self.lexer.second() == Token::Word("align") {
            self.lexer.advance();
            self.lexer.advance();
            return self.alignment();
        }
        Ok(ty.align())
    }

    fn address(&mut self, opcode: &str) -> Result<Operand> {
        let pointer = self.next_operand()?;
        self.require(matches!(pointer.ty, Type::Pointer | Type::Other(_)), opcode)?;
        Ok(pointer)
    }

    fn target(&mut self) -> Result<Label> {
        self.expect(Token::Word("label"))?;
        self.label()
    }

    fn next_target(&mut self) -> Result<Label> {
        self.mark(',')?;
        self.target()
    }

    /// An instruction after its result's name, up to its attachments.
    pub(super) fn operation(&mut self) -> Result<Typed> {
        let _ = self.eat_word("tail") || self.eat_word("musttail") || self.eat_word("notail");
        let Token::Word(opcode) = self.lexer.token else {
            return self.expected("an instruction");
        };
        let line = self.lexer.line;
        self.lexer.advance();
        if let Some(typed) = self.computation(opcode, false)? {
            return Ok(typed);
        }
        Ok(match opcode {
            "load" | "store" if self.eat_word("atomic") => (
                Op::Other(format!("atomic {opcode}")),
                if opcode == "load" { UNREAD } else { Type::Void },
            ),
            "load" => {
                let (volatile, ty, pointer) =
                    (self.eat_word("volatile"), self.ty()?, self.address(opcode)?);
                (
                    Op::Load {
                        pointer,
                        align: self.stated_alignment(&ty)?,
                        volatile,
                    },
                    ty,
                )
            }
            "store" => {
                let (volatile, value, pointer) = (
                    self.eat_word("volatile"),
                    self.operand()?,
                    self.address(opcode)?,
                );
                (
                    Op::Store {
                        align: self.stated_alignment(&value.ty)?,
                        value,
                        pointer,
                        volatile,
                    },
                    Type::Void,
                )
            }
            "alloca" => {
                let element = self.ty()?;
                let count = if self.more_operands() {
                    self.operand()?
                } else {
                    Operand {
                        ty: Type::Int(64),
                        value: Value::Int(1),
                    }
                };
                self.require(matches!(count.ty, Type::Int(_)), opcode)?;
                (
                    Op::Alloca {
                        align: self.stated_alignment(&element)?,
                        element,
                        count,
                    },
                    Type::Pointer,
                )
            }
            "freeze" => {
                let value = self.operand()?;
                (Op::Freeze(value.clone()), value.ty)
            }
            "extractvalue" => {
                let aggregate = self.operand()?;
                let (path, ty) = self.path(&aggregate.ty)?;
                (Op::ExtractValue { aggregate, path }, ty)
            }
            "insertvalue" => {
                let (aggregate, element) = (self.operand()?, self.next_operand()?);
                let ((path, member), ty) = (self.path(&aggregate.ty)?, aggregate.ty.clone());
                self.require(member == element.ty, opcode)?;
                (
                    Op::InsertValue {
                        aggregate,
                        element,
                        path,
                    },
                    ty,
                )
            }
            "phi" => self.phi()?,
            "call" => self.call()?,
            "ret" => {
                let ty = self.ty()?;
                self.require(Some(&ty) == self.scope.result.as_ref(), opcode)?;
                (
                    Op::Return(if ty == Type::Void {
                        None
                    } else {
                        Some(self.operand_of(ty)?)
                    }),
                    Type::Void,
                )
            }
            "br" if self.lexer.token == Token::Word("label") => {
                (Op::Jump(self.target()?), Type::Void)
            }
            "br" => {
                let condition = self.operand()?;
                self.require(condition.ty == Type::Int(1), opcode)?;
                (
                    Op::Branch {
                        condition,
                        if_true: self.next_target()?,
                        if_false: self.next_target()?,
                    },
                    Type::Void,
                )
            }
            "switch" => (self.switch()?, Type::Void),
            "unreachable" => (Op::Unreachable, Type::Void),
            "fence"
                if ["acquire", "release", "acq_rel"]
                    .iter()
                    .any(|order| self.eat_word(order)) =>
            {
                (Op::Other(crate::syntax::WEAK_FENCE.into()), Type::Void)
            }
            _ if FLOAT_OPCODES.contains(&opcode) => (Op::Float(opcode.into()), UNREAD),
            _ if OTHER_OPCODES.contains(&opcode) || OTHER_TERMINATORS.contains(&opcode) => {
                (Op::Other(opcode.into()), UNREAD)
            }
            _ => {
                return self.fail_at(
                    line,
                    format!("{} is not an instruction", Token::Word(opcode)),
                );
            }
        })
    }

    fn phi(&mut self) -> Result<Typed> {
        self.flags()?;
        let (ty, mut incoming) = (self.ty()?, Vec::new());
        while incoming.is_empty() || self.more_operands() {
            self.mark('[')?;
            let value = self.operand_of(ty.clone())?;
            self.mark(',')?;
            incoming.push((value, self.label()?));
            self.mark(']')?;
        }
        Ok((Op::Phi(incoming), ty))
    }

    fn switch(&mut self) -> Result<Op> {
        let (value, default, mut cases) = (self.operand()?, self.next_target()?, Vec::new());
        self.require(matches!(value.ty, Type::Int(_)), "switch")?;
        self.mark('[')?;
        while !self.eat_mark(']') {
            let Value::Int(case) = self.operand()?.value else {
                return self.fail("a case must be a number of at most 128 bits");
            };
            cases.push((case, self.next_target()?));
        }
        Ok(Op::Switch {
            value,
            default,
            cases,
        })
    }

    fn call(&mut self) -> Result<Typed> {
        self.attributes()?;
        let (ty, variadic) = self.type_or_signature()?;
        let callee = if self.eat_word("asm") {
            while let Token::Word(_) = self.lexer.token {
                self.lexer.advance();
            }
            let text = text_of(self.string()?);
            self.mark(',')?;
            Callee::Assembly {
                text,
                constraints: text_of(self.string()?),
            }
        } else {
            match self.operand_of(Type::Pointer)?.value {
                Value::Address(name, 0) => Callee::Named(name),
                pointer => Callee::Indirect(pointer),
            }
        };
        self.mark('(')?;
        let passed = self.list(')', |p| {
            let ty = p.ty()?;
            let attributes = p.attributes()?;
            Ok((p.operand_of(ty)?, attributes))
        })?;
        let (arguments, attributes) = passed.into_iter().unzip();
        Ok((
            Op::Call(Call {
                callee,
                arguments,
                attributes,
                variadic: variadic == Some(true),
            }),
            ty,
        ))
    }
}

fn mask_of(mask: &Operand, source: &Type) -> Option<Vec<Option<u32>>> {
    let (Type::Vector(lanes, _), Type::Vector(source_lanes, _)) = (&mask.ty, source) else {
        return None;
    };
    let lane = |value: &Value| match value {
        Value::Zero => Some(Some(0)),
        Value::Int(index) if *index < u128::from(2 * source_lanes) => Some(Some(*index as u32)),
        Value::Undefined => Some(None),
        _ => None,
    };
    match &mask.value {
        Value::Aggregate(items) => items.iter().map(|item| lane(&item.value)).collect(),
        all => Some(vec![lane(all)?; *lanes as usize]),
    }
}
