//! `optimize` and `verify --against` on C and LLVM IR.

use crate::support::{Scratch, printed};

const SOURCE: &str = "#include <stdint.h>
typedef struct { uint64_t d[2]; } pair;
static inline int scaled(pair *r, const pair *a, int64_t k) {
    __int128 t = (__int128)k * (int64_t)a->d[0] + a->d[1] + OFFSET;
    r->d[0] = t;
    r->d[1] = t >> 64;
    return t < 0;
}
void swapped(uint64_t *r, const uint64_t *a) { r[0] = a[1];
    r[1] = a[0]; }
uint64_t outside(uint64_t a) { uint64_t t[2] = {a, a}; return t[2]; }
uint64_t real(uint64_t a) { return a * 0.5; }
uint64_t indexed(const uint64_t *a, int i) { return a[i]; }
";

const IR: &str = "define i64 @high(i64 %a, i64 %b) {
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %p = mul nuw i128 %x, %y
  %h = lshr i128 %p, 64
  %r = trunc i128 %h to i64
  ret i64 %r
}
";

const QUICK: &str = "--evals 0 --cpu baseline -o out";

#[test]
fn a_static_function_is_optimized_under_its_own_declaration() {
    let scratch = Scratch::new();
    scratch.write("f.c", SOURCE);
    let text = scratch.expect(0, &format!("optimize f.c --function scaled {QUICK} --json -- -DOFFSET=1"));
    let report: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!(report["source_test"]["outcome"], "agreed");
    assert!(report["source_test"]["aliased_calls"].as_u64() > Some(0));
    let header = scratch.read("out/scaled.h");
    assert!(header.contains("int scaled(pair *r, const pair *a, int64_t k);") && header.contains("r may equal a"), "{header}");
    scratch.write("use.c", "#include \"out/scaled.h\"\nint main(void) { pair a = {{7, 2}}; int s = scaled(&a, &a, -3); return !(s && a.d[0] == -18ull && a.d[1] == -1ull); }");
    scratch.shell("cc -Wall -Werror use.c out/scaled.S -o use && ./use");
    scratch.expect(0, "verify out");
    let against = "verify out/scaled.S --symbol scaled --against f.c --";
    assert!(scratch.expect(0, &format!("{against} -DOFFSET=1")).contains("tested: "));
    scratch.expect(1, &format!("{against} -DOFFSET=2"));
}

#[test]
fn ir_needs_no_clang_and_c_says_that_it_does() {
    let scratch = Scratch::new();
    scratch.write("f.c", SOURCE);
    scratch.write("f.ll", IR);
    assert!(scratch.expect(0, &format!("optimize f.ll {QUICK}")).contains("tested: "));
    scratch.expect(0, "verify out/high.S --symbol high --against f.ll");
    let without_clang = |code, arguments: String| printed(code, scratch.command(&arguments).env("CLANG", "./absent").output().unwrap());
    assert!(without_clang(0, format!("optimize f.ll {QUICK}")).contains("was not tested"));
    assert!(without_clang(2, format!("optimize f.c {QUICK}")).contains("needs Clang"));
}

#[test]
fn json_is_tested_against_its_compiled_form() {
    let scratch = Scratch::new();
    scratch.shell("limbsmith fiat word-by-word-montgomery --lang JSON m 64 '2^127 - 1' sub > f.json");
    let report = scratch.json(0, &format!("optimize f.json --function fiat_m_sub {QUICK}"));
    assert_eq!(report["source_test"]["outcome"], "agreed");
}

#[test]
fn refusals_name_the_line_and_write_nothing() {
    let scratch = Scratch::new();
    scratch.write("f.c", &SOURCE.replace("OFFSET", "0"));
    for (function, code, message) in [
        ("outside", 2, "f.c:11: undefined behaviour"),
        ("real", 3, "f.c:12: real uses floating point"),
        ("indexed --straight-line", 3, "f.c:13: indexed is not straight-line"),
        ("swapped --straight-line", 3, "f.c:10: `a` is read after a store through `r`"),
        ("absent", 2, "one of: swapped"),
    ] {
        let text = scratch.expect(code, &format!("optimize f.c {QUICK} --function {function}"));
        assert!(text.contains(message) && !scratch.path("out").exists(), "{text}");
    }
    scratch.expect(0, &format!("optimize f.c {QUICK} --function swapped --no-alias"));
    assert!(!scratch.read("out/swapped.h").contains("may equal"));
}
