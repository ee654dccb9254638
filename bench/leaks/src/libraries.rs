//! The files of each library that the policies need, and how they are compiled.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use peers::{Sodium, Sources, run};

const SODIUM: &str = "sodium/core.c sodium/utils.c crypto_verify/verify.c
    crypto_scalarmult/curve25519/scalarmult_curve25519.c
    crypto_scalarmult/curve25519/ref10/x25519_ref10.c crypto_core/ed25519/ref10/ed25519_ref10.c
    crypto_sign/ed25519/ref10/keypair.c crypto_sign/ed25519/ref10/sign.c
    crypto_aead/chacha20poly1305/aead_chacha20poly1305.c crypto_stream/chacha20/stream_chacha20.c
    crypto_stream/chacha20/ref/chacha20_ref.c crypto_stream/chacha20/dolbeau/chacha20_dolbeau-avx2.c
    crypto_stream/chacha20/dolbeau/chacha20_dolbeau-ssse3.c
    crypto_onetimeauth/poly1305/onetimeauth_poly1305.c
    crypto_onetimeauth/poly1305/donna/poly1305_donna.c crypto_onetimeauth/poly1305/sse2/poly1305_sse2.c
    crypto_core/hchacha20/core_hchacha20.c crypto_core/salsa/ref/core_salsa_ref.c
    crypto_hash/sha256/cp/hash_sha256_cp.c crypto_hash/sha512/cp/hash_sha512_cp.c
    crypto_auth/hmacsha256/auth_hmacsha256.c crypto_shorthash/siphash24/ref/shorthash_siphash24_ref.c";
const AWS_LC: &str = "crypto/fipsmodule/curve25519/curve25519_nohw.c crypto/poly1305/poly1305_vec.c
    crypto/chacha/chacha.c crypto/mem.c crypto/siphash/siphash.c
    generated-src/linux-x86_64/crypto/chacha/chacha-x86_64.S
    generated-src/linux-x86_64/crypto/cipher_extra/chacha20_poly1305_x86_64.S
    generated-src/linux-x86_64/crypto/fipsmodule/aesni-x86_64.S
    generated-src/linux-x86_64/crypto/fipsmodule/vpaes-x86_64.S
    generated-src/linux-x86_64/crypto/fipsmodule/ghash-x86_64.S
    generated-src/linux-x86_64/crypto/fipsmodule/sha256-x86_64.S
    generated-src/linux-x86_64/crypto/fipsmodule/sha512-x86_64.S
    generated-src/linux-x86_64/crypto/fipsmodule/p256-x86_64-asm.S";
const SECP256K1: &str = "src/secp256k1.c src/precomputed_ecmult_gen.c";
const ML_KEM: &str =
    "cbd.c indcpa.c kem.c ntt.c poly.c polyvec.c reduce.c symmetric-shake.c verify.c
    ../../../common/fips202.c";

/// Some files of a library.
pub struct Library {
    /// Its name, which is also that of its policy.
    pub name: &'static str,
    root: PathBuf,
    files: &'static str,
    flags: Vec<String>,
}

/// All the libraries.
pub fn libraries(sources: &Sources) -> Result<Vec<Library>> {
    let sodium = Sodium::unpack(sources)?;
    let library = |name, root, files, flags: &str| Library {
        name,
        root,
        files,
        flags: flags.split(' ').map(String::from).collect(),
    };
    Ok(vec![
        Library {
            name: "libsodium",
            root: sodium.library(),
            files: SODIUM,
            flags: sodium.flags(),
        },
        library(
            "aws-lc",
            sources.of("aws-lc-sys")?.join("aws-lc"),
            AWS_LC,
            "-Iinclude -Ithird_party/s2n-bignum/s2n-bignum-imported/include -DBORINGSSL_IMPLEMENTATION -DNDEBUG",
        ),
        library(
            "libsecp256k1",
            sources.of("secp256k1-sys")?.join("depend/secp256k1"),
            SECP256K1,
            "-Iinclude -DVALGRIND -DENABLE_MODULE_ECDH -DENABLE_MODULE_EXTRAKEYS -DENABLE_MODULE_SCHNORRSIG -DUSE_EXTERNAL_DEFAULT_CALLBACKS",
        ),
        library(
            "ml-kem",
            sources.pqclean()?.join("crypto_kem/ml-kem-768/clean"),
            ML_KEM,
            "-I../../../common",
        ),
    ])
}

impl Library {
    /// An archive of the files at `-O2`. Objects that are already in the folder are kept.
    pub fn build(&self, compiler: &str, folder: &Path) -> Result<PathBuf> {
        let folder = folder.join(format!("{}-{compiler}", self.name));
        fs::create_dir_all(&folder)?;
        let archive = folder.with_extension("a");
        let mut bundle = Command::new("ar");
        bundle.arg("rcs").arg(&archive);
        for file in self.files.split_whitespace() {
            let object = folder.join(file.replace(['/', '.'], "_") + ".o");
            if !object.exists() {
                let mut compile = Command::new(compiler);
                compile.args([
                    "-O2",
                    "-g1",
                    "-fPIC",
                    "-fstack-protector-strong",
                    "-w",
                    "-c",
                    file,
                ]);
                run(compile
                    .args(&self.flags)
                    .arg("-o")
                    .arg(&object)
                    .current_dir(&self.root))?;
            }
            bundle.arg(object);
        }
        run(&mut bundle)?;
        Ok(archive)
    }
}
