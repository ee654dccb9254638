//! `verify FILE`: options in, exit codes and reports out.

use crate::support::{Scratch, printed};

/// Addition modulo 2^61 - 1, which is wrong in place if `READ_AGAIN` is defined.
const ADD: &str = "
.intel_syntax noprefix
.globl add61
add61:
    mov rax, [rsi]
    mov [rdi], rax
#ifdef READ_AGAIN
    mov rax, [rdx]
    add rax, [rsi]
#else
    add rax, rcx
#endif
    mov rcx, rax
    sub rcx, [rip + p]
    cmovnc rax, rcx
    mov [rdi], rax
    ret
.section .rodata
p:  .quad 0x1fffffffffffffff
";

const VERIFY: &str = "verify add.S --symbol add61 --field 2^61-1 --repr canonical";

fn with_source() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("add.S", &ADD.replace("add61:", "add61: mov rcx, [rdx]"));
    scratch
}

#[test]
fn each_verdict_has_its_exit_code() {
    let scratch = with_source();
    assert!(
        scratch
            .expect(0, &format!("{VERIFY} --op add"))
            .contains("out = a + b (mod p)")
    );
    let wrong = scratch.json(1, &format!("{VERIFY} --op sub"));
    let value = &wrong["counterexample"]["fault"]["wrong_result"]["value"];
    assert!(value["expected"].is_string() && value["expected"] != value["actual"]);
    let in_place = scratch.expect(1, &format!("{VERIFY} --op add -- -DREAD_AGAIN"));
    assert!(in_place.contains("--no-alias would pass"));
    scratch.expect(0, &format!("{VERIFY} --op add --no-alias -- -DREAD_AGAIN"));
    scratch.edit("add.S", "cmovnc", "ret", "rdtsc; ret");
    assert!(
        scratch
            .expect(3, &format!("{VERIFY} --op add"))
            .contains("rdtsc")
    );
}

#[test]
fn the_printed_contract_is_a_contract_file() {
    let scratch = with_source();
    let proved = scratch.json(0, &format!("{VERIFY} --op add"));
    scratch.write("add.json", &proved["contract"].to_string());
    let verify = "verify add.S --symbol add61 --contract add.json";
    scratch.expect(0, verify);
    scratch.expect(1, &format!("{verify} --field 2^31-1"));
    scratch.edit("add.json", "ensures", "out < p", "out < p and out > p");
    assert!(scratch.expect(2, verify).contains("no result"));
    scratch.edit("add.json", "requires", "b < p", "a > p");
    assert!(scratch.expect(2, verify).contains("contradictory"));
}

#[test]
fn bad_arguments_exit_2() {
    let scratch = with_source();
    for (arguments, cause) in [
        (VERIFY.to_owned(), "--op"),
        (format!("{VERIFY} --op add --limbs 0"), "at least 1"),
        (VERIFY.replace("add61", "add16") + " --op add", "add61"),
        (
            VERIFY.replace("add.S", "none.o") + " --op add",
            "cannot read",
        ),
        ("verify add.S".into(), "--symbol"),
    ] {
        assert!(scratch.expect(2, &arguments).contains(cause), "{arguments}");
    }
}

#[test]
fn replay_names_what_it_lacks() {
    let scratch = Scratch::with_library("2^61-1", "--ops add");
    assert!(
        scratch
            .expect(2, "verify out --replay --ops mul")
            .contains("choose from")
    );
    let without_coq = scratch
        .command("verify out --replay")
        .env("PATH", "")
        .output();
    assert!(printed(2, without_coq.unwrap()).contains("install Coq"));
}

#[test]
fn what_a_linker_may_rearrange_is_not_proved() {
    let scratch = Scratch::new();
    let add = |binding: &str, modulus: &str| {
        format!(
            ".{binding} f\nf: mov (%rsi), %rax\nadd (%rdx), %rax\nmov %rax, %rcx\nsub {modulus}(%rip), %rcx\n\
             cmovae %rcx, %rax\nmov %rax, (%rdi)\nret\n\
             .section .rodata.cst8, \"aM\", @progbits, 8\n.quad 5, 7\nfive: .quad 5\np: .quad 13\n"
        )
    };
    let verify = |code, file| {
        scratch.expect(
            code,
            &format!("verify {file} --symbol f --field 13 --repr canonical --op add"),
        )
    };
    scratch.write("right.s", &add("globl", "p"));
    verify(0, "right.s");
    scratch.write("across.s", &add("globl", "five+8"));
    assert!(verify(3, "across.s").contains("the linker may part them"));
    scratch.write("weak.s", &add("weak", "five"));
    scratch.shell("cc -c weak.s right.s && ar rc both.a weak.o right.o");
    assert!(verify(2, "both.a").contains("several definitions"));
}
