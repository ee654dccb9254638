//! Times each primitive as limbsmith, GCC and Clang compile it, side by side in one process.

// This is where generated code is run.
#![allow(unsafe_code)]

use std::time::Duration;

use anyhow::Result;
use ir::{Access, Parameter, Passing, Signature};
use libloading::Library;
use search::Contender;
use x86::Abi;

use crate::corpus::{Compiler, Corpus};

/// Each cell of `c/cells.c`, and parts of the names of the files that hold its work.
const CELLS: [(&str, &[&str]); 14] = [
    ("chacha20_reference", &["chacha20_ref"]),
    ("chacha20_ssse3", &["chacha20_dolbeau-ssse3"]),
    ("chacha20_avx2", &["chacha20_dolbeau-avx2"]),
    ("poly1305_reference", &["poly1305_donna"]),
    ("poly1305_sse2", &["poly1305_sse2"]),
    (
        "blake2b_reference",
        &["blake2b-ref", "blake2b-compress-ref"],
    ),
    ("blake2b_avx2", &["blake2b-ref", "blake2b-compress-avx2"]),
    ("sha256", &["hash_sha256_cp"]),
    ("sha512", &["hash_sha512_cp"]),
    ("aes256gcm", &["aes256gcm_aesni"]),
    ("aegis128l", &["aegis128l_aesni"]),
    ("aegis256", &["aegis256_aesni"]),
    ("keccak", &["common/fips202"]),
    ("ntt", &["clean/ntt", "clean/reduce"]),
];

/// The words of memory that a cell uses.
const MEMORY: u32 = 2048;

pub fn race(corpus: &Corpus, only: &str) -> Result<()> {
    let cells: Vec<_> = CELLS.iter().filter(|cell| cell.0.contains(only)).collect();
    let mut libraries = Vec::new();
    for compiler in [Compiler::Limbsmith, Compiler::Gcc, Compiler::Clang] {
        let library = corpus.link(compiler.name(), |file| {
            let mut parts = cells.iter().flat_map(|cell| cell.1);
            match parts.any(|part| file.name.contains(part)) {
                true => corpus.object(compiler, file),
                false => corpus.object(Compiler::Clang, file),
            }
        })?;
        // SAFETY: the library was just built, and has no initializer of its own.
        libraries.push(unsafe { Library::new(library)? });
    }
    println!("| primitive | limbsmith | GCC | Clang | over the better |\n|---|---|---|---|---|");
    let mut ratios = Vec::new();
    for (name, _) in cells {
        let [ours, gcc, clang] = cycles(&libraries, name)?;
        let ratio = ours / gcc.min(clang);
        let name = name.replace('_', ", ");
        println!("| {name} | {ours:.0} | {gcc:.0} | {clang:.0} | **{ratio:.2}** |");
        ratios.push(ratio);
    }
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let most = ratios.into_iter().fold(0.0, f64::max);
    println!("\nTime over the better compiler's: geometric mean {mean:.3}, most {most:.3}.\n");
    Ok(())
}

/// The core cycles of one cell in each library.
fn cycles(libraries: &[Library], cell: &str) -> Result<[f64; 3]> {
    let memory = Parameter {
        name: "memory".into(),
        passing: Passing::Array {
            cell_bits: 64,
            len: MEMORY as _,
            access: Access::ReadWrite,
        },
    };
    let signature = Signature {
        parameters: vec![memory],
        returns: None,
        may_alias: Vec::new(),
    };
    let mut contenders = Vec::new();
    for library in libraries {
        // SAFETY: every cell takes this memory, whatever it holds, and the library outlives the race.
        contenders.push(unsafe {
            let function = library.get::<*const u8>(format!("cell_{cell}").as_bytes())?;
            Contender::at(*function, &signature, Abi::default())
        });
    }
    let timings = search::measure(&contenders, Duration::from_secs(1), 0)?;
    Ok([0, 1, 2].map(|index| timings[index].latency.median))
}
