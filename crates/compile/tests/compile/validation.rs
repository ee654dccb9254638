//! The compiler's own output is refused once it is edited.

use limbsmith_compile::{Error, Unit, assemble};
use llvm::Clang;

const SOURCE: &str = "
define void @f(ptr %out, ptr %in, i64 %n) {
start:
  br label %loop
loop:
  %i = phi i64 [ 0, %start ], [ %next, %loop ]
  %from = getelementptr i8, ptr %in, i64 %i
  %to = getelementptr i8, ptr %out, i64 %i
  %a = load <4 x i32>, ptr %from, align 1
  store i32 0, ptr %to, align 1
  %b = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  store <4 x i32> %b, ptr %out, align 1
  %next = add i64 %i, 16
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}";

/// The text with the line that contains `moved` put after the one that contains `anchor`.
fn moved_after(text: &str, moved: &str, anchor: &str) -> String {
    let mut lines: Vec<_> = text.lines().collect();
    let line = lines.remove(lines.iter().position(|line| line.contains(moved)).unwrap());
    lines.insert(
        lines.iter().position(|line| line.contains(anchor)).unwrap() + 1,
        line,
    );
    lines.join("\n") + "\n"
}

#[test]
fn each_kind_of_fault_is_refused() {
    let assembly = Unit::import(&llvm::parse(SOURCE, "f.ll").unwrap(), None)
        .unwrap()
        .compile(None);
    let (text, clang) = (&assembly.text, Clang::find().unwrap());
    let validate = |text: &str| assembly.evidence.validate(&assemble(&clang, text).unwrap());
    validate(text).unwrap();
    let faults = [
        ("a wrong register", text.replace("(%rdi)", "(%rsi)")),
        (
            "a wrong shuffle",
            text.replace("pshufd $0x1b", "pshufd $0x1e"),
        ),
        ("a swapped branch", text.replace("\tjb ", "\tjae ")),
        (
            "a load past a store",
            moved_after(text, "movdqu (%rsi", "movl $0"),
        ),
        (
            "an increment before its use",
            moved_after(text, "add $0x10", "movdqu (%rsi"),
        ),
        (
            "an alignment that the source lacks",
            text.replace("movdqu", "movdqa"),
        ),
    ];
    for (fault, edited) in faults {
        assert_ne!(&edited, text, "{fault}");
        assert!(
            matches!(validate(&edited), Err(Error::Unproved { .. })),
            "{fault}:\n{edited}"
        );
    }
}
