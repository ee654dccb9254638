//! C and LLVM IR: from a file to one of its functions.
//!
//! C is read as Clang's front end leaves it. No optimizer has then removed undefined behaviour, or
//! has to be trusted.

use std::path::Path;

use llvm::{Clang, Function, Linkage, Module};

use crate::reference::Reference;
use crate::symbolic::Subject;
use crate::{Choice, Error, Imported, Kind, Language, cases, symbolic};

/// `-O1` selects what the source does when it is optimized, and keeps the parameters' names.
const FRONT_END: [&str; 4] = ["-O1", "-Xclang", "-disable-llvm-passes", "-w"];
/// What `_mulx_u64` and `_addcarryx_u64` need.
const EXTENSIONS: [&str; 2] = ["-mbmi2", "-madx"];
const MOST_LISTED: usize = 40;

/// Imports a function of the C file at `path`.
pub fn from_c(path: &Path, choice: Choice, arguments: &[String]) -> Result<Imported, Error> {
    let failed = |error| Error::from_llvm(path, error);
    let clang = Clang::find().map_err(failed)?;
    let emit = |keep| {
        let with = |extra: &[&str]| {
            let all = arguments
                .iter()
                .map(String::as_str)
                .chain(FRONT_END)
                .chain(extra.iter().copied());
            clang.emit_ir(path, &all.collect::<Vec<_>>(), keep)
        };
        with(&[]).or_else(|error| match &error {
            llvm::Error::Rejected { diagnostics, .. }
                if diagnostics.contains("bmi2")
                    || diagnostics.contains("adx")
                    || diagnostics.contains("_mulx_") =>
            {
                with(&EXTENSIONS)
            }
            _ => Err(error),
        })
    };
    let wanted = match choice {
        Choice::Named(name) | Choice::Preferably(name) => Some(name),
        _ => None,
    };
    let text = match emit(wanted) {
        Err(llvm::Error::NoFunction { .. }) => emit(None),
        result => result,
    };
    from_ir(
        path,
        text.map_err(failed)?,
        &format!("the IR of {}", path.display()),
        choice,
    )
}

/// Imports a function of `text`, whose lines are those of `file`.
pub fn from_ir(path: &Path, text: String, file: &str, choice: Choice) -> Result<Imported, Error> {
    let mut module = llvm::parse(&text, file).map_err(|error| Error::from_llvm(path, error))?;
    let kept = module.take_kept();
    let function = choose(&module, kept.as_deref().map_or(choice, Choice::Named))
        .map_err(|cause| Error::malformed(path, cause))?;
    if let Some(triple) = module
        .triple
        .as_ref()
        .filter(|triple| !triple.starts_with("x86_64") || triple.ends_with("x32"))
    {
        let cause = format!("it is compiled for {triple}, and only x86-64 is supported");
        return Err(Error {
            kind: Kind::Unsupported,
            ..Error::malformed(path, cause)
        });
    }
    let distinct: Vec<usize> = (0..function.parameters.len()).collect();
    let subject = Subject {
        module: &module,
        function,
        is_c: Language::of(path) == Language::C,
    };
    let translation = kernel::with_stack(|| symbolic::translate(subject, &distinct));
    let translation = translation.map_err(|refusal| Error::refused(&function.name, refusal))?;
    let passes_aggregates = function
        .parameters
        .iter()
        .any(|parameter| parameter.name.contains(".coerce"));
    Ok(Imported {
        hazards: translation.hazards,
        cases: Vec::new(),
        better_compiled: translation.better_compiled,
        system_v_only: passes_aggregates,
        reference: Reference::Ir {
            text,
            file: file.into(),
            is_kept: kept.is_some(),
            signed: translation.signed,
        },
        source: translation.source,
    })
}

impl Imported {
    /// Covers the hazards with [`Imported::cases`].
    pub fn split_cases(&mut self) -> Result<(), Error> {
        let Reference::Ir { text, file, .. } = &self.reference else {
            return Ok(());
        };
        let (path, name) = (Path::new(file), &self.source.name);
        let module = llvm::parse(text, file).map_err(|error| Error::from_llvm(path, error))?;
        let function =
            choose(&module, Choice::Named(name)).map_err(|cause| Error::malformed(path, cause))?;
        let subject = Subject {
            module: &module,
            function,
            is_c: false,
        };
        let mut found = Vec::new();
        kernel::with_stack(|| cases::split(subject, &mut found, 0, &self.hazards, Vec::new()))
            .map_err(|refusal| Error::refused(name, refusal))?;
        self.cases = found;
        Ok(())
    }
}

/// The function of a module that the choice means, or else why there is none.
pub fn choose<'a>(module: &'a Module, choice: Choice) -> Result<&'a Function, String> {
    let defined: Vec<&Function> = module
        .functions
        .iter()
        .filter(|function| !function.blocks.is_empty())
        .collect();
    let is_public =
        |function: &&Function| matches!(function.symbol.linkage, Linkage::External | Linkage::Weak);
    let public: Vec<&Function> = defined.iter().copied().filter(is_public).collect();
    let named = |name: &str| {
        defined
            .iter()
            .copied()
            .find(|function| function.name == name)
    };
    let only = match (&defined[..], &public[..]) {
        ([only], _) | (_, [only]) => Some(*only),
        _ => None,
    };
    let (found, fault) = match choice {
        Choice::Named(name) => (named(name), format!("it defines no function {name:?}")),
        Choice::Preferably(name) => (
            named(name).or(only),
            format!("it defines no function {name:?}"),
        ),
        _ if defined.is_empty() => (None, "it exports no function".into()),
        _ => (only, "it has several functions".into()),
    };
    found.ok_or_else(|| {
        let names: Vec<&str> = defined
            .iter()
            .take(MOST_LISTED)
            .map(|function| function.name.as_str())
            .collect();
        match names[..] {
            [] => format!("{fault}\n  help: --function may name a static function"),
            _ => format!(
                "{fault}\n  help: pass --function with one of: {}",
                names.join(", ")
            ),
        }
    })
}
