//! How many of libsodium's primitives compile and validate.

use std::process::Command;

use anyhow::Result;

use crate::corpus::{Compiler, Corpus, File};

/// Files for other processors are empty here, and so do not count.
fn has_code(corpus: &Corpus, file: &File) -> Result<bool> {
    let object = corpus.object(Compiler::Clang, file)?;
    let symbols = String::from_utf8(peers::run(Command::new("nm").arg(object))?)?;
    Ok(symbols.to_lowercase().contains(" t "))
}

pub fn report(corpus: &Corpus) -> Result<()> {
    let libraries = [
        ("libsodium", &corpus.sodium_files),
        ("ML-KEM and Keccak", &corpus.pqclean_files),
    ];
    for (library, files) in libraries {
        let (mut times, mut misses) = (Vec::new(), Vec::new());
        for file in files {
            if file.is_primitive() && has_code(corpus, file)? {
                match corpus.compile(Compiler::Limbsmith, file)? {
                    Ok((_, seconds)) => times.push((seconds, &file.name)),
                    Err(why) => misses.push((&file.name, why)),
                }
            }
        }
        let (done, all) = (times.len(), times.len() + misses.len());
        let share = 100.0 * done as f64 / all as f64;
        println!("{library}: {done} of {all} files compile and validate ({share:.0}%).");
        times.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (seconds, name) in times.iter().take(5) {
            println!("- {seconds:.1} s: {name}");
        }
        if !misses.is_empty() {
            println!("\n| missed | reason |\n|---|---|");
        }
        for (name, why) in misses {
            println!(
                "| {name} | {} |",
                why.lines().next().unwrap_or("no message")
            );
        }
        println!();
    }
    Ok(())
}
