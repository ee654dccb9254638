//! libsodium's source, ready to be compiled file by file without its `configure`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::{Sources, run};

/// What `configure` would find on x86-64 Linux, less assembly and AVX-512.
const FEATURES: &str = "CPUID XGETBV_ASM TI_MODE MMINTRIN_H EMMINTRIN_H PMMINTRIN_H TMMINTRIN_H \
    SMMINTRIN_H AVXINTRIN_H AVX2INTRIN_H WMMINTRIN_H EXPLICIT_BZERO MMAP SYS_MMAN_H MPROTECT MLOCK \
    MADVISE POSIX_MEMALIGN SYSCONF RAISE GETPID GETRANDOM SYS_RANDOM_H WEAK_SYMBOLS";

/// An unpacked libsodium.
pub struct Sodium {
    /// The folder that holds `src` and `test`.
    pub root: PathBuf,
}

impl Sodium {
    /// Unpacks the archive in `libsodium-sys-stable` among the build products, once.
    pub fn unpack(sources: &Sources) -> Result<Sodium> {
        let folder = sources.target()?.join("peers");
        let root = folder.join("libsodium-stable");
        let version = root.join("src/libsodium/include/sodium/version.h");
        if !version.exists() {
            let archive = sources.of("libsodium-sys-stable")?.join("LATEST.tar.gz");
            std::fs::create_dir_all(&folder)?;
            let mut tar = Command::new("tar");
            run(tar.arg("xzf").arg(archive).current_dir(folder))?;
            std::fs::copy(root.join("builds/msvc/version.h"), version)?;
        }
        Ok(Sodium { root })
    }

    /// The folder of the library's own source files.
    pub fn library(&self) -> PathBuf {
        self.root.join("src/libsodium")
    }

    /// The library's C files, relative to [`Sodium::library`], in order.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        collect(&self.library(), Path::new(""), &mut files)?;
        files.sort();
        Ok(files)
    }

    /// The compiler's arguments for any of its files.
    pub fn flags(&self) -> Vec<String> {
        let include = self.library().join("include");
        let folders = [include.join("sodium"), include];
        let folders = folders.map(|folder| format!("-I{}", folder.display()));
        let features = FEATURES.split_whitespace();
        let fixed =
            "-DCONFIGURED -D_GNU_SOURCE -DNATIVE_LITTLE_ENDIAN -fno-strict-aliasing -fwrapv";
        (folders.into_iter())
            .chain(features.map(|feature| format!("-DHAVE_{feature}")))
            .chain(fixed.split(' ').map(String::from))
            .collect()
    }
}

fn collect(root: &Path, folder: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    for entry in std::fs::read_dir(root.join(folder))? {
        let path = folder.join(entry?.file_name());
        if root.join(&path).is_dir() {
            collect(root, &path, files)?;
        } else if path.extension().is_some_and(|extension| extension == "c") {
            files.push(path);
        }
    }
    Ok(())
}
