//! The validator on code written by hand: right, wrong in one place, and mutated at random.

mod calls;
mod loops;

use std::process::Command;

use iced_x86::Register;
use limbsmith_flow::*;
use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget};

/// A source, with assembly in which block `n` has the label `bn`, and symbol `n` the name `sn`.
struct Case {
    source: Function,
    assembly: String,
    pool: Vec<u8>,
    frame: Frame,
    facts: Vec<Vec<(Location, Expr)>>,
}

impl Case {
    fn assemble(&self, assembly: &str) -> (Code, Certificate) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(
            folder.path().join("f.s"),
            format!(".intel_syntax noprefix\n{assembly}\n"),
        )
        .unwrap();
        let status = Command::new("as")
            .current_dir(&folder)
            .args(["f.s", "-o", "f.o"])
            .status();
        assert!(status.unwrap().success());
        let bytes = std::fs::read(folder.path().join("f.o")).unwrap();
        let file = object::File::parse(&*bytes).unwrap();
        let text = file.section_by_name(".text").unwrap();
        let relocations = text.relocations().map(|(offset, relocation)| {
            let RelocationTarget::Symbol(symbol) = relocation.target() else {
                unreachable!()
            };
            let target = match file.symbol_by_index(symbol).unwrap().name().unwrap() {
                "pool" => Target::Pool,
                name => Target::Symbol(name[1..].parse().unwrap()),
            };
            Relocation {
                offset: offset as usize,
                target,
                addend: relocation.addend(),
            }
        });
        let boundaries = self.facts.iter().enumerate().map(|(n, facts)| Boundary {
            offset: file.symbol_by_name(&format!("b{n}")).unwrap().address() as usize,
            facts: facts.clone(),
        });
        let code = Code {
            bytes: text.data().unwrap().into(),
            relocations: relocations.collect(),
            pool: self.pool.clone(),
        };
        (
            code,
            Certificate {
                frame: self.frame.clone(),
                boundaries: boundaries.collect(),
            },
        )
    }

    fn validate(&self, assembly: &str) -> Result<(), Rejection> {
        let (code, certificate) = self.assemble(assembly);
        validate(&self.source, &code, &certificate)
    }

    fn edited(&self, old: &str, new: &str) -> Result<(), Rejection> {
        assert_eq!(self.assembly.matches(old).count(), 1, "{old}");
        self.validate(&self.assembly.replace(old, new))
    }

    #[track_caller]
    fn rejects(&self, old: &str, new: &str, reason: &str) {
        let rejection = self.edited(old, new).expect_err(new).to_string();
        assert!(rejection.contains(reason), "{new}: {rejection}");
    }
}

fn variables<const N: usize>(sizes: [usize; N]) -> [Var; N] {
    std::array::from_fn(|i| Var {
        id: i as u32,
        size: sizes[i],
    })
}

fn held(register: Register, variable: Var) -> (Location, Expr) {
    (Location::Register(register), variable.into())
}

fn edge(target: usize, arguments: &[Expr]) -> Edge {
    Edge {
        target,
        arguments: arguments.to_vec(),
    }
}

fn block(parameters: &[Var], body: Vec<Statement>, terminator: Terminator) -> Block {
    Block {
        parameters: parameters.to_vec(),
        body,
        terminator,
    }
}

fn load(into: Var, address: Expr) -> Statement {
    Statement::Load {
        into,
        address,
        alignment: 1,
    }
}

fn store(address: Expr, value: Expr) -> Statement {
    Statement::Store {
        address,
        value,
        alignment: 1,
    }
}

fn no_frame() -> Frame {
    Frame {
        drop: 0,
        alignment: 8,
        slots: 0,
        saved: vec![],
        pointer: None,
    }
}
