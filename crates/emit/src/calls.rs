//! The walk that prints a driver in any language: its locals, then its loops of calls.

use ir::driver::{Argument, Call, Driver, Kernel};

use crate::text::parameter_name;

/// An argument of a call.
pub struct Passed {
    /// What it is.
    pub argument: Argument,
    /// The variable that holds it.
    pub name: String,
}

/// How a language spells drivers.
pub trait Calls {
    /// One level of indentation.
    const INDENT: &'static str;
    /// The statement that defines the 32-bit variable `flag` as 0.
    const FLAG: &'static str;
    /// The statement that defines an array of words.
    fn local(&self, name: &str, len: usize) -> String;
    /// The head of a loop, up to its opening brace.
    fn repeat(&self, count: u32) -> String;
    /// A call. Its result, if it has one, is either kept in `flag` or dropped.
    fn call(&self, kernel: &Kernel, arguments: &[Passed], sets_flag: bool) -> String;
    /// The variable for a local array.
    fn local_name(&self, index: usize) -> String {
        format!("t{index}")
    }
}

/// The statements of a driver, and the value to return.
pub fn body<C: Calls>(calls: &C, driver: &Driver) -> (Vec<String>, Option<String>) {
    let locals = driver.locals.iter().enumerate();
    let locals = locals.map(|(index, &len)| calls.local(&calls.local_name(index), len));
    let flag = reads_flag(driver).then(|| C::FLAG.to_owned());
    let lines = locals.chain(flag).chain(blocks(calls, driver).concat());
    let returned = driver.signature.returns.map(|_| "flag".to_owned());
    (lines.collect(), returned)
}

/// The lines of each loop, and of each call outside a loop.
pub fn blocks<C: Calls>(calls: &C, driver: &Driver) -> Vec<Vec<String>> {
    let keeps_flag = reads_flag(driver);
    let passed = |&argument: &Argument| Passed {
        argument,
        name: match argument {
            Argument::Parameter(index) => parameter_name(&driver.signature.parameters[index].name),
            Argument::Local(index) => calls.local_name(index),
            Argument::Flag => "flag".to_owned(),
        },
    };
    let line = |call: &Call| {
        let kernel = &driver.kernels[call.kernel];
        let arguments: Vec<Passed> = call.arguments.iter().map(passed).collect();
        calls.call(
            kernel,
            &arguments,
            keeps_flag && kernel.signature.returns.is_some(),
        )
    };
    let mut blocks = Vec::new();
    for repeated in &driver.body {
        let lines = repeated.calls.iter().map(line);
        if repeated.count == 1 {
            blocks.extend(lines.map(|line| vec![line]));
        } else {
            let lines = lines.map(|line| format!("{}{line}", C::INDENT));
            let head = [calls.repeat(repeated.count)].into_iter();
            blocks.push(head.chain(lines).chain(["}".to_owned()]).collect());
        }
    }
    blocks
}

fn reads_flag(driver: &Driver) -> bool {
    let mut calls = driver.body.iter().flat_map(|repeated| &repeated.calls);
    driver.signature.returns.is_some() || calls.any(|call| call.arguments.contains(&Argument::Flag))
}
