//! What is out of scope is named, with its line, and nothing is written.

use std::fs;

use crate::support::compile;

#[test]
fn each_refusal_names_its_construct_and_line() {
    let cases = [
        (
            "int f(int x) { __asm__(\"bswap %0\" : \"+r\"(x)); return x; }",
            "inline assembly",
        ),
        ("int f(int x) { return x * 1.5; }", "floating point"),
        ("int f(int n, ...) { return n; }", "variable arguments"),
        (
            "int printf(const char *, ...); void f(int x) { printf(\"%d\", x); }",
            "variable arguments",
        ),
        (
            "int f(int *p, int n) { return n ? p[f(p, n - 1)] : 0; }",
            "recursion",
        ),
        (
            "unsigned long f(void) { return __builtin_ia32_rdtsc(); }",
            "llvm.x86.rdtsc",
        ),
        (
            "void g(char *); void f(int n) { char b[n]; g(b); }",
            "variable length",
        ),
        ("extern __thread int t; int f(void) { return t; }", "thread"),
    ];
    let scratch = tempfile::tempdir().unwrap();
    let [source, object] = ["bad.c", "bad.o"].map(|file| scratch.path().join(file));
    for (text, construct) in cases {
        fs::write(&source, format!("\n\n{text}\n")).unwrap();
        let error = compile("-O2", &source, &object, None).unwrap_err();
        let message = error.to_string();
        assert!(
            error.is_undecided() && message.contains("bad.c:3: ") && message.contains(construct),
            "{message}"
        );
        assert!(!object.exists());
    }
}
