//! Finds the source code of the libraries that the benchmarks compare with.

mod sodium;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

pub use sodium::Sodium;

/// The workspace's packages, as Cargo has fetched them.
pub struct Sources(Value);

impl Sources {
    /// Asks Cargo, which downloads whatever is missing.
    pub fn fetch() -> Result<Sources> {
        let metadata = run(cargo().args(["metadata", "--format-version", "1"]))?;
        Ok(Sources(serde_json::from_slice(&metadata)?))
    }

    /// The folder of a crate.
    pub fn of(&self, name: &str) -> Result<PathBuf> {
        let mut packages = self.0["packages"].as_array().into_iter().flatten();
        let package = packages.find(|package| package["name"] == name);
        let manifest = package.and_then(|package| package["manifest_path"].as_str());
        let folder = manifest.and_then(|manifest| Path::new(manifest).parent());
        Ok(folder.with_context(|| format!("no crate {name}"))?.into())
    }

    /// PQClean's tree, which holds ML-KEM and Keccak.
    pub fn pqclean(&self) -> Result<PathBuf> {
        Ok(self.of("pqcrypto-mlkem")?.join("pqclean"))
    }

    /// The command that was named, or else a fresh release build.
    pub fn limbsmith(&self, named: Option<PathBuf>) -> Result<PathBuf> {
        if let Some(path) = named {
            return Ok(std::path::absolute(path)?);
        }
        run(cargo().args(["build", "--release", "--package", "limbsmith"]))?;
        Ok(self.target()?.join("release/limbsmith"))
    }

    /// The workspace's folder for build products.
    pub fn target(&self) -> Result<PathBuf> {
        let target = self.0["target_directory"].as_str();
        Ok(target.context("Cargo names no target folder")?.into())
    }
}

/// Cargo, in this workspace.
pub fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR"));
    cargo
}

/// Runs a command that must succeed, and returns its standard output.
pub fn run(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output();
    let output = output.with_context(|| format!("cannot run {command:?}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed:\n{complaint}");
    Ok(output.stdout)
}
