//! Embeds the Coq files that define the checker, each after those that it requires.

use std::path::{Path, PathBuf};
use std::{env, fs};

const ROOTS: [&str; 2] = ["Drivers.Linkage", "Extraction.Numeral"];

fn visit(proofs: &Path, module: &str, order: &mut Vec<(String, PathBuf)>) {
    if order.iter().any(|(seen, _)| seen == module) {
        return;
    }
    let path = proofs.join(module.replace('.', "/") + ".v");
    println!("cargo::rerun-if-changed={}", path.display());
    let text =
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    for sentence in text.split("From Limbsmith Require").skip(1) {
        for word in sentence.split_whitespace() {
            if !["Import", "Export"].contains(&word) {
                visit(proofs, word.trim_end_matches('.'), order);
            }
            if word.ends_with('.') {
                break;
            }
        }
    }
    order.push((module.to_owned(), path));
}

fn main() {
    let variable = |name| PathBuf::from(env::var_os(name).expect("Cargo sets it"));
    let proofs = variable("CARGO_MANIFEST_DIR").join("../../proofs");
    let mut order = Vec::new();
    ROOTS
        .iter()
        .for_each(|root| visit(&proofs, root, &mut order));
    let entries = order
        .iter()
        .map(|(module, path)| format!("({module:?}, include_str!({path:?})),"));
    let table = format!("&[{}]", String::from_iter(entries));
    fs::write(variable("OUT_DIR").join("coq_sources.rs"), table).expect("OUT_DIR is writable");
}
