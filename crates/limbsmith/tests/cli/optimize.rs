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
    let text = scratch.expect(
        0,
        &format!("optimize f.c --function scaled {QUICK} --json -- -DOFFSET=1"),
    );
    let report: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!(report["source_test"]["outcome"], "agreed");
    assert!(report["source_test"]["aliased_calls"].as_u64() > Some(0));
    let header = scratch.read("out/scaled.h");
    assert!(
        header.contains("int scaled(pair *r, const pair *a, int64_t k);")
            && header.contains("r may equal a"),
        "{header}"
    );
    scratch.write("use.c", "#include \"out/scaled.h\"\nint main(void) { pair a = {{7, 2}}; int s = scaled(&a, &a, -3); return !(s && a.d[0] == -18ull && a.d[1] == -1ull); }");
    scratch.shell("cc -Wall -Werror use.c out/scaled.S -o use && ./use");
    scratch.expect(0, "verify out");
    let against = "verify out/scaled.S --symbol scaled --against f.c --";
    assert!(
        scratch
            .expect(0, &format!("{against} -DOFFSET=1"))
            .contains("tested: ")
    );
    scratch.expect(1, &format!("{against} -DOFFSET=2"));
}

#[test]
fn ir_needs_no_clang_and_c_says_that_it_does() {
    let scratch = Scratch::new();
    scratch.write("f.c", SOURCE);
    scratch.write("f.ll", IR);
    assert!(
        scratch
            .expect(0, &format!("optimize f.ll {QUICK}"))
            .contains("tested: ")
    );
    scratch.expect(0, "verify out/high.S --symbol high --against f.ll");
    let without_clang = |code, arguments: String| {
        printed(
            code,
            scratch
                .command(&arguments)
                .env("CLANG", "./absent")
                .output()
                .unwrap(),
        )
    };
    assert!(without_clang(0, format!("optimize f.ll {QUICK}")).contains("was not tested"));
    assert!(without_clang(2, format!("optimize f.c {QUICK}")).contains("needs Clang"));
}

#[test]
fn json_is_tested_against_its_compiled_form() {
    let scratch = Scratch::new();
    scratch
        .shell("limbsmith fiat word-by-word-montgomery --lang JSON m 64 '2^127 - 1' sub > f.json");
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
        (
            "indexed --straight-line",
            3,
            "f.c:13: indexed is not straight-line",
        ),
        ("absent", 2, "one of: swapped"),
    ] {
        let text = scratch.expect(code, &format!("optimize f.c {QUICK} --function {function}"));
        assert!(
            text.contains(message) && !scratch.path("out").exists(),
            "{text}"
        );
    }
    scratch.expect(
        0,
        &format!("optimize f.c {QUICK} --function swapped --no-alias"),
    );
    assert!(!scratch.read("out/swapped.h").contains("may equal"));
}

/// Every way in which four pointers can be equal, two of them on the stack, against the compiler.
#[test]
fn equal_pointers_give_what_the_source_gives() {
    let scratch = Scratch::new();
    scratch.write(
        "f.c",
        "typedef unsigned long long W;
        W f(W *r, W k, const W *a, W x, W y, W z, W *s, const W *b) {
            r[0] = a[1] * k; s[0] = a[0] + b[0] + x;
            if (s != b) s[1] = b[1] ^ y;
            r[1] = r[0] - s[0] + z;
            return a[1] + b[1];
        }",
    );
    scratch.write(
        "use.c",
        "#include <string.h>
        #include \"out/f.h\"
        __typeof__(f) compiled;
        int main(void) {
            for (int i = 0; i < 256; i++) {
                W m[2][9] = {{2, 3, 5, 7, 11, 13, 17, 19}, {2, 3, 5, 7, 11, 13, 17, 19}};
                for (int j = 0; j < 2; j++) {
                    #define P(shift) (m[j] + 2 * (i >> shift & 3))
                    m[j][8] = (j ? f : compiled)(P(0), 23, P(2), 29, 31, 37, P(4), P(6));
                }
                if (memcmp(m[0], m[1], sizeof m[0])) return 1;
            }
        }",
    );
    let printed = scratch.expect(0, &format!("optimize f.c --straight-line {QUICK}"));
    assert!(
        printed.contains("f.c:3: a read through `a` after a store through `r`"),
        "{printed}"
    );
    scratch.shell("cc -c -Df=compiled f.c && cc -shared out/f.S -o f.so && cc use.c f.o ./f.so -o use && ./use");
    scratch.expect(0, "verify out");
    scratch.edit("out/f.S", "choose0:", "je ", "jne ");
    assert!(
        scratch
            .expect(3, "verify out")
            .contains("comparing pointers")
    );
}

#[test]
fn the_header_lays_structures_out_as_the_source_does() {
    let scratch = Scratch::new();
    let shapes = [
        "{ unsigned a : 3, : 5, v : 9; }",
        "{ unsigned a : 3, : 0, v : 9; }",
        "{ long a; unsigned long : 64; long v; unsigned long : 64; }",
        "{ char a; struct { char b; int c; } inner; short v; }",
        "__attribute__((packed)) { char a; unsigned : 16; long v; }",
    ];
    let show = "int printf(const char *, ...); static union { struct S s; char bytes[64]; } u;\n\
        int main(void) { u.s.v = 77; printf(\"%d %d\", get(&u.s), (int)sizeof u.s); }";
    for shape in shapes {
        let (attributes, members) = shape.split_at(shape.find('{').unwrap());
        let source = format!("struct {attributes} S {members};\n");
        scratch.write(
            "f.c",
            &(source + "int get(const struct S *p) { return p->v; }\n"),
        );
        scratch.expect(0, &format!("optimize f.c {QUICK}"));
        scratch.write("show.c", show);
        assert_eq!(
            scratch.shell("cc -c -include out/get.h show.c && cc show.o out/get.S && ./a.out"),
            scratch.shell("cc -include f.c show.c -o theirs && ./theirs"),
            "{shape}"
        );
    }
}

#[test]
fn attributes_that_change_the_convention_are_refused() {
    let scratch = Scratch::new();
    for (parameter, attribute, name) in [
        ("nest", "", "nest"),
        ("swiftself", "", "swiftself"),
        ("", "\"no_caller_saved_registers\"", "no_caller_saved"),
    ] {
        let head = format!("define i64 @f(ptr {parameter} %p, i64 %a) {attribute}");
        scratch.write("f.ll", &(head + " {\n  ret i64 %a\n}\n"));
        let refusal = scratch.expect(3, &format!("optimize f.ll {QUICK}"));
        assert!(refusal.contains(name), "{refusal}");
    }
}

#[test]
fn bytes_that_the_source_skips_are_not_written() {
    let scratch = Scratch::new();
    scratch.write("f.c", "void set(long *p, long x) { p[2] = x; }");
    scratch.expect(0, &format!("optimize f.c {QUICK}"));
    scratch.write(
        "use.c",
        "#include <sys/mman.h>\n#include \"out/set.h\"\nint main(void) {\n\
         long *p = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);\n\
         mprotect(p, 4096, PROT_READ); set(p + 510, 5); return p[512] != 5; }",
    );
    scratch.shell("cc use.c out/set.S -o use && ./use");
}
