//! Generates and proves the field, then compiles its C and assembly into the crate.

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(&std::env::var("OUT_DIR")?).join("m127");
    // To ship searched code, commit its limbsmith.json and start from `Build::recorded`.
    let build = limbsmith::Build::field("2^127 - 1").name("m127");
    let library = build
        .arg("--repr=saturated")
        .arg("--ops=square")
        .write_to(folder)?;
    cc::Build::new().files(library.sources()).compile("m127");
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
