//! `limbsmith ct`, on each known kind of leak and on the code that limbsmith itself generates.

use serde_json::Value;

use crate::support::Scratch;

const CLANG: &str = "$(command -v \"${CLANG:-}\" || command -v clang || command -v clang-19)";
const EXAMPLES: &str = include_str!("ct/examples.c");
const INSTRUCTIONS: &str = include_str!("ct/instructions.s");

/// A folder with the examples, compiled by this command to `examples`.
fn compiled(command: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("examples.c", EXAMPLES);
    scratch.shell(&format!("{command} -g examples.c -o examples"));
    scratch
}

#[track_caller]
fn check(scratch: &Scratch, code: i32, symbol: &str, rest: &str) -> Value {
    scratch.json(
        code,
        &format!("ct examples --symbol {symbol} --args {rest}"),
    )["functions"][0]
        .take()
}

/// The first finding, which must be of this kind and demonstrated.
#[track_caller]
fn demonstrated(scratch: &Scratch, kind: &str, symbol: &str, args: &str) -> Value {
    let finding = check(scratch, 1, symbol, args)["findings"][0].take();
    assert!(
        finding["kind"] == kind && finding["demonstrated"] == true,
        "{symbol}: {finding:#}"
    );
    let inputs = finding["witness"]["inputs"].as_array().unwrap();
    assert!(
        inputs
            .iter()
            .all(|input| input["secret"] == true || input["first"] == input["second"])
    );
    finding
}

#[track_caller]
fn proved(scratch: &Scratch, symbol: &str, args: &str) -> Value {
    let report = check(scratch, 0, symbol, args);
    assert_eq!(report["verdict"], "proved", "{report:#}");
    report
}

#[test]
fn each_kind_of_leak_is_found_and_its_twin_is_proved() {
    for command in [
        "gcc -O2 -c -fstack-protector-all",
        &format!("{CLANG} -O2 -shared -fPIC"),
    ] {
        let scratch = &compiled(command);
        let lookup = demonstrated(
            scratch,
            "address",
            "table_round",
            "&out[64],&public[16],&secret[16]",
        );
        assert_eq!(lookup["secret"], "argument 3 (secret[16])");
        proved(scratch, "table_round", "&out[64],&public[16],&public[16]");
        let exit = demonstrated(scratch, "branch", "check_tag", "&secret[16],&public[16]");
        assert_eq!(exit["call_stack"][0]["symbol"], "check_tag");
        demonstrated(scratch, "branch", "square_and_multiply", "public,secret");
        proved(scratch, "square_and_multiply", "secret,public");
        demonstrated(scratch, "address", "rare", "&secret[16],public");
        proved(scratch, "rare", "&secret[16],public=0..1000");
        check(scratch, 1, "through_memory", "&secret[32],public");
        proved(scratch, "through_memory", "&secret[32],public=8");
        demonstrated(scratch, "address", "cases", "secret,public,secret");
        proved(scratch, "cases", "secret,public,public");
        for symbol in ["dispatched", "indirect", "calls_indirect"] {
            demonstrated(scratch, "address", symbol, "secret");
            proved(scratch, symbol, "public");
        }
        check(
            scratch,
            1,
            "secret_length",
            "&out[64],&public[64],&secret[1]",
        );
        proved(scratch, "secret_length", "&out[64],&secret[64],&public[1]");
        let library = check(
            scratch,
            1,
            "library_compare",
            "&secret[arg3],&public[arg3],public",
        );
        assert!(
            library["findings"][0]["within"]
                .as_str()
                .unwrap()
                .ends_with("cmp")
        );
        proved(scratch, "mixed", "&{secret[32],public[8],&secret[*]}");
        check(scratch, 1, "mixed", "&{secret[40],&secret[*]}");
        proved(
            scratch,
            "buffered",
            "&out[arg3],&secret[arg3],public,&secret[64]",
        );
        proved(scratch, "compress", "&out[8],&secret[16]");
    }
}

#[test]
fn leaks_that_a_compiler_adds() {
    demonstrated(
        &compiled("gcc -Os -c"),
        "variable_time",
        "compress",
        "&out[8],&secret[16]",
    );
    let args = "&out[8*arg5],&secret[8*arg5],&secret[8*arg5],secret,public";
    assert_eq!(
        check(
            &compiled(&format!("{CLANG} -O2 -c")),
            1,
            "masked_copy",
            args
        )["findings"][0]["secret"],
        "argument 4 (secret)"
    );
    proved(&compiled("gcc -O2 -c"), "masked_copy", args);
}

#[test]
fn secrets_flow_through_flags_lanes_and_parts_of_registers() {
    let scratch = Scratch::new();
    let names: Vec<_> = INSTRUCTIONS
        .lines()
        .filter_map(|line| line.strip_prefix("case ")?.split(',').next())
        .collect();
    let functions = names.iter().map(|name| {
        format!("[[function]]\nsymbol = '{name}'\nargs = '&secret[64],secret,&public[64]'\n")
    });
    scratch.write(
        "policy.toml",
        &format!("version = 1\n{}", functions.collect::<String>()),
    );
    scratch.write("instructions.s", INSTRUCTIONS);
    let reports = scratch.json(1, "ct instructions.s --policy policy.toml");
    for (index, name) in names.iter().enumerate() {
        let expected = name.split('_').next().unwrap().replace("clean", "proved");
        assert_eq!(
            reports["functions"][index]["verdict"], expected,
            "{:#}",
            reports["functions"][index]
        );
    }
}

#[test]
fn declared_leaks_are_listed_and_unknown_code_never_passes() {
    let scratch = &compiled("gcc -O2 -c");
    let line = 1 + EXAMPLES
        .lines()
        .position(|line| line.contains("/* the comparison */"))
        .unwrap();
    for place in ["early_exit", &format!("examples.c:{line}")] {
        let report = proved(
            scratch,
            "check_tag",
            &format!("&secret[16],&public[16] --allow {place}"),
        );
        assert_eq!(report["declared"][0]["site"]["source"][0]["line"], line);
    }
    check(
        scratch,
        1,
        "check_tag",
        "&secret[16],&public[16] --allow check_tag --allow examples.c:1 --sarif log",
    );
    let log: Value = serde_json::from_str(&scratch.read("log")).unwrap();
    assert_eq!(
        log["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["region"]["startLine"],
        line
    );
    assert_eq!(
        proved(scratch, "declassified", "&secret[16]")["declared"][0]["by"],
        "a Valgrind client request"
    );
    check(scratch, 3, "calls_unknown", "&secret[16]");
    check(scratch, 3, "calls_argument", "public");
    check(scratch, 3, "stores_anywhere", "&out[16],public,secret");
    proved(scratch, "stores_anywhere", "&out[16],public=0..15,secret");
    for args in [
        "&secret",
        "secret[16]",
        "&secret[arg9]",
        "&{secret[*],public[8]}",
        "public=9..1",
        "@nothing",
        "public --allow file.c:x",
    ] {
        scratch.expect(2, &format!("ct examples --symbol rare --args {args}"));
    }
    for policy in [
        "version = 2",
        "version = 1",
        "version = 1\n[[function]]\nsymbol = 'rare'\nargz = 'public'",
    ] {
        scratch.write("policy.toml", policy);
        scratch.expect(2, "ct examples --policy policy.toml");
    }
}

const EXPORTS_PACKAGE: &str = r#"
package = { name = "exports", version = "0.1.0", edition = "2021" }
lib = { path = "exports.rs", crate-type = ["cdylib"] }
dependencies = { f.path = "out/rust", subtle = { version = "2.5", default-features = false } }
"#;

/// The functions of a generated library whose elements have two limbs, with their arguments.
const LIBRARY: [(&str, &str); 13] = [
    ("from_bytes", "&out[N],&secret[16]"),
    ("to_bytes", "&out[16],&secret[N]"),
    ("add", "&out[N],&secret[N],&secret[N]"),
    ("sub", "&out[N],&secret[N],&secret[N]"),
    ("neg", "&out[N],&secret[N]"),
    ("mul", "&out[N],&secret[N],&secret[N]"),
    ("square", "&out[N],&secret[N]"),
    ("select", "&out[N],&secret[N],&secret[N],secret"),
    ("cswap", "&secret[N],&secret[N],secret"),
    ("equal", "&secret[N],&secret[N]"),
    ("inv", "&out[N],&secret[N]"),
    ("sqrt", "&out[N],&secret[N]"),
    ("legendre", "&secret[N]"),
];

#[test]
fn generated_c_and_rust_are_constant_time_under_each_compiler() {
    let scratch = Scratch::with_library("2^127-1", "--emit c,rust --repr montgomery");
    let functions = LIBRARY.map(|(name, args)| {
        format!(
            "[[function]]\nsymbol = 'f_{name}'\nargs = '{}'\n",
            args.replace('N', "16")
        )
    });
    scratch.write(
        "policy.toml",
        &format!("version = 1\n{}", functions.concat()),
    );
    scratch.write("exports.rs", include_str!("ct/exports.rs"));
    scratch.write("Cargo.toml", EXPORTS_PACKAGE);
    for level in ["1", "2", "3", "s"] {
        let rust_level = level.replace('s', "'s'");
        scratch.shell(&format!(
            r#"gcc -O{level} -shared -fPIC out/*.c -o gcc.bin
            {CLANG} -O{level} -shared -fPIC out/*.c -o clang.bin
            cargo build --quiet --release --target-dir target --config "profile.release.opt-level={rust_level}"
            cp target/release/libexports.so rust.bin"#
        ));
        for file in ["gcc.bin", "clang.bin", "rust.bin"] {
            let report = scratch.json(0, &format!("ct {file} --policy policy.toml"));
            assert_eq!(
                report["verdict"], "proved",
                "{file} at -O{level}: {report:#}"
            );
        }
    }
}

#[test]
fn secrets_are_followed_through_masks_cpuid_errno_setters_and_the_c_library() {
    let scratch = Scratch::new();
    scratch.write("examples.c", include_str!("ct/indirect.c"));
    scratch.shell("gcc -O2 -mavx2 -c examples.c -o examples");
    for (symbol, args) in [
        ("masked_words", "&secret[32],&public[32]"),
        ("masked_bytes", "&secret[32],&public[32]"),
        ("subleaf", "secret"),
        ("behind_errno", "secret,public"),
        ("through_member", "secret"),
        ("through_table", "secret"),
        ("fixed_comparison", "&secret[32],&public[32]"),
        ("length", "&secret[32]"),
    ] {
        check(&scratch, 1, symbol, args);
    }
    proved(&scratch, "first_leaf", "secret");
}
