//! The parser: what several releases print, its limits, and damaged text.

use limbsmith_llvm::{Callee, Error, Label, Linkage, Op, Type, Value, parse};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

/// Typed pointers as release 14 prints them, and the syntax of later ones, in one text.
const SAMPLE: &str = r#"
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
%node = type { i8, %node*, [3 x i16], i128 }
@text = private unnamed_addr constant [3 x i8] c"a\0A\\", align 1
@inner = hidden global i8* getelementptr inbounds ([3 x i8], [3 x i8]* @text, i64 0, i64 2), section ".data"
@"odd name" = external thread_local global <{ i8, i32 }>
define internal noundef zeroext i8 @f(%node* noalias captures(none) %p, i64, <2 x i64> %v) #0 {
  %2 = getelementptr inbounds nuw %node, ptr %p, i64 1, i32 2, i64 %0
    #dbg_value(ptr %2, !1, !DIExpression(), !2)
  switch i64 %0, label %last [
    i64 -1, label %first
  ]
first:
  %x = xor <2 x i64> %v, splat (i64 3), !dbg !2
  %d = fadd fast double 1.5e+00, 0x3FF0000000000000
  %r = tail call range(i8 0, 2) i8 (i32, ...) @g(i32 signext 1, double %d) #1
  call void asm sideeffect "", "~{memory}"()
  br label %last
last:
  %y = phi i8 [ 0, %1 ], [ %r, %first ]
  ret i8 %y
}
declare i8 @g(i32, ...)
attributes #0 = { nounwind memory(argmem: read) "target-features"="+avx2,-sse4a" }
!2 = !DILocation(line: 7, column: 3, scope: !3)
!3 = distinct !DISubprogram(name: "f", file: !4, line: 5)
!4 = !DIFile(filename: "./f.c", directory: "/")
"#;

#[test]
fn a_module_is_read_however_it_was_saved() {
    for text in [
        SAMPLE.to_owned(),
        format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n")),
    ] {
        let module = parse(&text, "f.ll").unwrap();
        assert_eq!(
            module.global("text").unwrap().initializer,
            Some(Value::Bytes(b"a\n\\".into()))
        );
        assert_eq!(
            module.global("inner").unwrap().initializer,
            Some(Value::Address("text".into(), 2))
        );
        assert_eq!(module.global("odd name").unwrap().ty.size(), 5);
        let f = module.function("f").unwrap();
        assert_eq!(
            (f.symbol.linkage, &f.features[..]),
            (Linkage::Internal, &["avx2".to_owned()][..])
        );
        assert!(f.parameters[0].attributes.noalias && f.result_attributes.zeroext);
        let [entry, first] = [0, 1].map(|block| &f.blocks[block].instructions);
        assert!(
            matches!(&entry[0].op, Op::Offset { offset: 64, indices, .. } if indices[0].1 == 2)
        );
        assert_eq!(entry[1].op.successors(), [Label(2), Label(1)]);
        assert_eq!(
            [0, 1].map(|i| first[i].location.to_string()),
            ["f.c:7", "f.ll:15"]
        );
        assert_eq!(
            (&first[1].op, &first[1].ty),
            (&Op::Float("fadd".into()), &Type::Float(64))
        );
        assert!(
            matches!(&first[2].op, Op::Call(call) if call.variadic && call.attributes[0].signext)
        );
        assert!(
            matches!(&first[3].op, Op::Call(call) if matches!(call.callee, Callee::Assembly { .. }))
        );
        assert_eq!(
            module.declaration(f).prototype,
            "uint8_t f(void *__restrict arg1, uint64_t arg2, __m128i arg3)"
        );
    }
}

#[test]
fn faults_name_their_line() {
    let deep = format!(
        "@g = global {}i8{} zeroinitializer",
        "[1 x ".repeat(100_000),
        "]".repeat(100_000)
    );
    let chain: String = (0..100)
        .map(|i| {
            format!(
                "%t{} = type [1 x %t{i}]\n@g{i} = external global %t{i}\n",
                i + 1
            )
        })
        .collect();
    let cases = [
        (SAMPLE.replace("i8 %y\n", "i8 %z\n"), 21, "never defined"),
        (
            SAMPLE.replace("<2 x i64> %v, splat (i64", "<4 x i32> %v, splat (i32"),
            14,
            "has type",
        ),
        (SAMPLE.replace("xor", "nor"), 14, "not an instruction"),
        (SAMPLE.replace("@g(i32 s", "@h(i32 s"), 16, "never declared"),
        (
            SAMPLE.replace("%d = fadd", "%x = fadd"),
            15,
            "defined twice",
        ),
        ("int main() {}".into(), 1, "expected a definition"),
        (
            "@g = external global [99999999999 x [99999999999 x i8]]".into(),
            1,
            "larger than",
        ),
        (deep, 1, "nest"),
        (format!("%t0 = type i8\n{chain}"), 64, "nest"),
    ];
    for (text, line, cause) in cases {
        let Err(Error::Syntax { location, message }) = parse(&text, "f.ll") else {
            panic!("accepted: {cause}")
        };
        assert!(
            location.line == line && message.contains(cause),
            "{location}: {message}"
        );
    }
}

#[test]
fn damaged_text_never_panics() {
    let words: Vec<&str> = SAMPLE.split_inclusive([' ', '\n', '(', '[', '"']).collect();
    let extra = [
        "é",
        "\\",
        "i0 ",
        "18446744073709551615 ",
        "-1 ",
        "{",
        "}",
        "!",
        "\"",
        "void ",
    ];
    let mut rng = Random::seed_from_u64(0);
    let mut accepted = 0;
    for _ in 0..20_000 {
        let mut damaged = words.clone();
        for _ in 0..rng.random_range(1..3) {
            let place = rng.random_range(0..damaged.len());
            match rng.random_range(0..8) {
                0 => damaged.truncate(place + 1),
                1 | 2 => damaged[place] = "",
                3 => damaged[place] = extra[rng.random_range(0..extra.len())],
                _ => damaged[place] = words[rng.random_range(0..words.len())],
            }
        }
        if let Ok(module) = parse(&damaged.concat(), "f.ll") {
            module
                .functions
                .iter()
                .for_each(|function| drop(module.declaration(function)));
            accepted += 1;
        }
    }
    assert!((500..15_000).contains(&accepted), "{accepted}");
}
