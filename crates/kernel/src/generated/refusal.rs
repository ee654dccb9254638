//! Extracted from `Limbsmith.Lift.Refusal`. Do not edit.

use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Attempt<TA> {
  Done(TA),
  Refused(Int, refusal::Reason),
}
impl<TA: Term> Term for Attempt<TA> {
  fn write(&self, out: &mut String) {
    match *self {
      refusal::Attempt::Done(ref x0) => write_application(out, "@Limbsmith.Lift.Refusal.Done _", &[x0]),
      refusal::Attempt::Refused(ref x0, ref x1) => write_application(out, "@Limbsmith.Lift.Refusal.Refused _", &[x0, x1]),
    }
  }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
  BadSignature,
  TooManyAliases,
  MissingInstruction,
  UnmodelledCase,
  TooLong,
  ReadsUndefinedFlag(state::Flag),
  BranchesOn(value::Value),
  CountsBy(value::Value),
  AddressesBy(value::Value),
  JumpsTo(value::Value),
  MaybeMisaligned,
  OutOfBounds(bool, call::Block, Int, Int),
  BelowRedZone,
  LosesStackPointer,
  Clobbers(Int),
  OutputUnknown(call::Place, value::Value),
}
impl Term for Reason {
  fn write(&self, out: &mut String) {
    match *self {
      refusal::Reason::BadSignature => write_application(out, "@Limbsmith.Lift.Refusal.BadSignature", &[]),
      refusal::Reason::TooManyAliases => write_application(out, "@Limbsmith.Lift.Refusal.TooManyAliases", &[]),
      refusal::Reason::MissingInstruction => write_application(out, "@Limbsmith.Lift.Refusal.MissingInstruction", &[]),
      refusal::Reason::UnmodelledCase => write_application(out, "@Limbsmith.Lift.Refusal.UnmodelledCase", &[]),
      refusal::Reason::TooLong => write_application(out, "@Limbsmith.Lift.Refusal.TooLong", &[]),
      refusal::Reason::ReadsUndefinedFlag(ref x0) => write_application(out, "@Limbsmith.Lift.Refusal.ReadsUndefinedFlag", &[x0]),
      refusal::Reason::BranchesOn(ref x0) => write_application(out, "@Limbsmith.Lift.Refusal.BranchesOn", &[x0]),
      refusal::Reason::CountsBy(ref x0) => write_application(out, "@Limbsmith.Lift.Refusal.CountsBy", &[x0]),
      refusal::Reason::AddressesBy(ref x0) => write_application(out, "@Limbsmith.Lift.Refusal.AddressesBy", &[x0]),
      refusal::Reason::JumpsTo(ref x0) => write_application(out, "@Limbsmith.Lift.Refusal.JumpsTo", &[x0]),
      refusal::Reason::MaybeMisaligned => write_application(out, "@Limbsmith.Lift.Refusal.MaybeMisaligned", &[]),
      refusal::Reason::OutOfBounds(ref x0, ref x1, ref x2, ref x3) => write_application(out, "@Limbsmith.Lift.Refusal.OutOfBounds", &[x0, x1, x2, x3]),
      refusal::Reason::BelowRedZone => write_application(out, "@Limbsmith.Lift.Refusal.BelowRedZone", &[]),
      refusal::Reason::LosesStackPointer => write_application(out, "@Limbsmith.Lift.Refusal.LosesStackPointer", &[]),
      refusal::Reason::Clobbers(ref x0) => write_application(out, "@Limbsmith.Lift.Refusal.Clobbers", &[x0]),
      refusal::Reason::OutputUnknown(ref x0, ref x1) => write_application(out, "@Limbsmith.Lift.Refusal.OutputUnknown", &[x0, x1]),
    }
  }
}
