//! `limbsmith cc`, and `limbsmith optimize` on C with loops.

use std::fs;

use crate::support::Scratch;

const SUM: &str = "
#include <stddef.h>
#include <stdint.h>
static const uint32_t key[4] = {3, 5, 7, 11};
__attribute__((noinline)) uint32_t stir(uint32_t x) { return x << 5 | x >> 27; }
uint32_t sum(const uint8_t *p, size_t n) {
    uint32_t a = 1, b = 2;
    for (size_t i = 0; i < n; i++) {
        for (int j = 0; j < 8; j++) { a += b ^ key[(i + j) % 4]; b = (b << 7 | b >> 25) + a + p[i]; }
        a = stir(a);
    }
    return a;
}
";

const MAIN: &str = "
#include <stdint.h>
#include <stdio.h>
uint32_t sum(const uint8_t *, size_t);
int main(void) { printf(\"%x\\n\", sum((const uint8_t *)\"limbsmith\", 9)); }
";

fn with_sources() -> Scratch {
    let scratch = Scratch::new();
    fs::write(scratch.path("sum.c"), SUM).unwrap();
    fs::write(scratch.path("main.c"), MAIN).unwrap();
    scratch
}

#[test]
fn it_stands_in_for_a_compiler() {
    let scratch = with_sources();
    let refusal = scratch.expect(3, "cc -c main.c");
    assert!(
        refusal.contains("main.c:5: variable arguments"),
        "{refusal}"
    );
    assert!(!scratch.path("main.o").exists());
    let note = scratch.expect(0, "cc --fallback -c main.c");
    assert!(note.contains("nothing in it was validated"), "{note}");
    let printed = scratch.shell(
        "limbsmith cc --json -O2 -MMD -c sum.c -o ours.o
         grep -q 'ours.o: sum.c' ours.d
         limbsmith cc main.o ours.o -o ours && cc main.c sum.c -o theirs
         test $(./ours) = $(./theirs)",
    );
    assert!(
        printed.contains("\"proved\"") && printed.contains("\"stir\""),
        "{printed}"
    );
    scratch.expect(2, "cc -c absent.c");
}

#[test]
fn a_searched_function_links_and_is_checked_again() {
    let scratch = with_sources();
    let report = scratch.json(0, "optimize sum.c --function sum -o out --evals 20");
    assert_eq!(report["searched"]["evals"], 20);
    scratch.shell(
        "cc -c -include out/sum.h main.c && cc main.o out/sum.S -o ours && cc main.c sum.c -o theirs
         test $(./ours) = $(./theirs)",
    );
    assert_eq!(
        scratch.json(0, "verify out")["functions"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    let edit = |file: &str| {
        fs::write(
            scratch.path(file),
            scratch.read(file).replacen("xor ", "and ", 1),
        )
        .unwrap()
    };
    edit("out/sum.S");
    assert!(scratch.expect(3, "verify out").contains("changed: sum.S"));
    edit("out/sum.limbsmith-flow.json");
    assert_eq!(
        scratch.json(3, "verify out")["functions"][0]["verdict"],
        "undecided"
    );
}
