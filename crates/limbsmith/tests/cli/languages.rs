//! The other languages, and Fiat Cryptography's command line.

use crate::support::Scratch;

#[test]
fn every_package_is_built_checked_and_rebuilt() {
    let scratch = Scratch::with_library("2^127-1", "--emit x86-64,rust,go,java,zig,json");
    scratch.shell(
        "limbsmith build --from out/limbsmith.json -o again; diff -r -x report.html out again",
    );
    scratch.shell("cd out/go; ! grep -iE 'r1[45]' limbs_amd64.s || exit 1; go test");
    assert!(
        scratch
            .read("out/rust/src/limbs32.rs")
            .contains("pub type Limb = u32")
    );
    scratch.expect(0, "verify out");

    scratch.edit("out/zig/src/limbs.zig", "fn feMul", "*%", "+%");
    assert!(
        scratch
            .expect(3, "verify out")
            .contains("zig/src/limbs.zig")
    );
    scratch.edit_json("again/limbsmith.json", |manifest| {
        let outputs = &mut manifest["narrow"]["functions"][0]["portable"]["program"]["outputs"];
        outputs.as_array_mut().unwrap().swap(0, 1);
    });
    assert!(scratch.expect(3, "verify again").contains("32-bit limbs"));
}

#[test]
fn what_a_language_cannot_take_is_refused() {
    let scratch = Scratch::new();
    let cases = [
        ("--emit go --name func", "Go cannot"),
        ("--emit rust --generator 2", "does not generate"),
        ("--emit c --generator 3", "add rust"),
    ];
    for (options, cause) in cases {
        assert!(
            scratch
                .expect(2, &format!("build 2^127-1 --ops add -o out {options}"))
                .contains(cause)
        );
    }
    assert!(!scratch.path("out").exists());
}

#[test]
fn fiat_writes_its_file_only_when_all_is_well() {
    let scratch = Scratch::new();
    let line = "fiat unsaturated-solinas -o f.c 1305 64 3 2^130-5";
    scratch.write("f.c", "old");
    assert!(
        scratch
            .expect(2, &format!("{line} carry mul"))
            .contains("no function \"mul\"")
    );
    assert!(
        scratch
            .expect(2, &format!("{line} --split-multiret"))
            .contains("--split-multiret")
    );
    assert_eq!(scratch.read("f.c"), "old");
    assert_eq!(
        scratch.json(0, &format!("{line} carry --no-primitives"))["functions"][0],
        "carry"
    );
    assert_eq!(
        scratch.read("f.c"),
        scratch.expect(0, &format!("{line} carry --no-primitives -o -"))
    );
}
