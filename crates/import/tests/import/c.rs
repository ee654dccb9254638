//! C and LLVM IR: against the compiled source, and the refusals.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use ir::Op;
use limbsmith_import::{Choice, Error, Imported, Kind, Tested, load};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use tempfile::TempDir;

const IDIOMS: &str = include_str!("idioms.c");

pub struct File(TempDir, PathBuf);

impl File {
    pub fn new(name: &str, text: &str) -> File {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        fs::write(&path, text).unwrap();
        File(folder, path)
    }

    pub fn load(&self, function: &str) -> Result<Imported, Error> {
        load(&self.1, Choice::Named(function), &[])
    }

    /// Its IR at an optimization level.
    pub fn ir(&self, level: &str) -> String {
        llvm::Clang::find()
            .unwrap()
            .emit_ir(&self.1, &[level, "-w"], None)
            .unwrap()
    }
}

pub fn agrees(imported: &Imported) {
    assert!(
        imported.source.program.is_well_formed(),
        "{}",
        imported.source.name
    );
    match imported.test() {
        Ok(Tested::Agreed { calls, .. }) => assert!(calls > 20),
        other => panic!("{other:?}"),
    }
}

fn exported(ir: &str) -> Vec<String> {
    let functions = llvm::parse(ir, "").unwrap().functions.into_iter();
    let public =
        functions.filter(|f| !f.blocks.is_empty() && f.symbol.linkage == llvm::Linkage::External);
    public.map(|function| function.name).collect()
}

#[test]
fn idioms_agree_with_the_compiler_before_and_after_optimization() {
    let source = File::new("idioms.c", IDIOMS);
    for level in ["-O0", "-O2"] {
        let text = source.ir(level);
        let (names, file) = (exported(&text), File::new("idioms.ll", &text));
        assert_eq!(names.len(), 17);
        for name in names {
            let imported = file
                .load(&name)
                .unwrap_or_else(|error| panic!("{level}: {error}"));
            agrees(&imported);
            let statements = &imported.source.program.statements;
            if level == "-O0" && (name.starts_with("add_") || name.starts_with("sub_")) {
                assert_eq!(statements.len(), 4, "{name}: {statements:?}");
            }
            if level == "-O0" && name == "column" {
                let sums = statements
                    .iter()
                    .filter(|s| matches!(s.op, Op::Add(..)))
                    .count();
                assert!(sums <= 5 && statements.len() == sums + 3, "{statements:?}");
            }
        }
    }
}

#[test]
fn a_declaration_compiles_alone_and_keeps_the_layout() {
    let declaration = File::new("idioms.c", IDIOMS)
        .load("structures")
        .unwrap()
        .source
        .declaration
        .unwrap();
    assert_eq!(
        declaration.prototype,
        "void structures(tagged *__restrict r, const tagged *a)"
    );
    let check = "_Static_assert(sizeof(tagged) == 40 && offsetof(tagged, value.limb) == 8, \"\");";
    let header = format!(
        "{0}{0}{1};\n{check}\n",
        declaration.preamble, declaration.prototype
    );
    let file = File::new("use.c", &header);
    assert!(
        Command::new("cc")
            .args(["-fsyntax-only", "-Wall", "-Werror"])
            .arg(&file.1)
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn static_inline_and_renamed_functions_are_found_through_headers() {
    let file = File::new(
        "main.c",
        "#include \"inner.h\"\nint main(void) { extern int absent(void); return absent(); }\n",
    );
    let header = "#define outer prefixed\ninline long next(long a) { return a + STEP; }\n\
                  static inline __attribute__((always_inline)) long outer(long a) { return next(a); }\n";
    fs::write(file.0.path().join("inner.h"), header).unwrap();
    for (asked, symbol) in [("outer", "prefixed"), ("next", "next")] {
        let imported = load(&file.1, Choice::Named(asked), &["-DSTEP=5".into()]).unwrap();
        assert_eq!(
            (
                imported.source.name.as_str(),
                imported.source.program.run(&[2])
            ),
            (symbol, vec![7])
        );
        agrees(&imported);
    }
    let error = load(&file.1, Choice::Named("other"), &["-DSTEP=5".into()]).unwrap_err();
    assert!(error.to_string().contains("one of: main"), "{error}");
}

#[test]
fn equal_pointers_are_allowed_only_where_they_change_nothing() {
    let text = "void safe(long *r, const long *a) { r[0] = a[0] + a[1]; r[1] = a[1]; }\n\
                void late(long *r, const long *a) { r[0] = a[1];\n r[1] = a[0]; }\n\
                void apart(long *restrict r, const long *a) { r[0] = a[1]; r[1] = a[0]; }\n\
                void two(long *r, long *s, long a) { *r = a;\n *s = -a; }\n";
    let file = File::new("alias.c", text);
    for (name, allowed, line) in [
        ("safe", 1, None),
        ("late", 0, Some(3)),
        ("apart", 0, None),
        ("two", 0, Some(6)),
    ] {
        let mut imported = file.load(name).unwrap();
        assert_eq!(imported.source.signature.may_alias.len(), allowed, "{name}");
        assert_eq!(
            imported
                .hazards
                .first()
                .map(|hazard| hazard.cause.location.line),
            line,
            "{name}"
        );
        let mut split = imported.clone();
        split.split_cases().unwrap();
        assert_eq!(split.cases.len(), usize::from(line.is_some()));
        if line.is_some() {
            agrees(&split);
        }
        if let Some(hazard) = imported.hazards.first().filter(|_| name == "late") {
            imported.source.signature.may_alias.push(hazard.pair);
            assert!(
                imported
                    .test()
                    .unwrap_err()
                    .to_string()
                    .contains("with r = a")
            );
        }
    }
}

#[test]
fn refusals_name_the_line_and_the_construct() {
    use Kind::{General, Undefined, Unsupported};
    let cases = [
        (
            "long t[2] = {a, a}; return t[2];",
            Undefined,
            "out of bounds",
        ),
        (
            "static const int t[3] = {1, 2, 3}; int s = 0; for (int i = 0; i <= 3; i++) s += t[i]; return s;",
            Undefined,
            "offset 12",
        ),
        (
            "int k = 64; return a << k;",
            Undefined,
            "64-bit integer by 64",
        ),
        (
            "long t[2]; t[0] = a; return t[1] + a;",
            Undefined,
            "uninitialised",
        ),
        (
            "long zero = 0; return a / zero;",
            Undefined,
            "division by zero",
        ),
        (
            "int most = 2147483647; return most + 1;",
            Undefined,
            "signed overflow",
        ),
        ("return a * 1.5;", Unsupported, "floating point"),
        (
            "__asm__(\"incq %0\" : \"+r\"(a)); return a;",
            Unsupported,
            "inline assembly",
        ),
        ("return a ? SELF(p, a - 1) : 0;", Unsupported, "recursion"),
        (
            "extern int printf(const char *, ...); return printf(\"%ld\", a);",
            Unsupported,
            "variable arguments",
        ),
        (
            "long s = 0; while (a--) s += *p; return s;",
            General,
            "a loop",
        ),
        ("return p[a];", General, "an index"),
        ("return *p / a;", General, "a division"),
        (
            "extern long other(long); return other(a);",
            General,
            "`other`",
        ),
        (
            "static long count; return count += a;",
            General,
            "not a constant",
        ),
        ("return p ? *p : 0;", General, "pointers"),
        ("for (;;) a++;", General, "too much work"),
    ];
    let function = |(index, case): (usize, &(&str, Kind, &str))| {
        format!(
            "long f{index}(long *p, long a) {{ {} }}\n",
            case.0.replace("SELF", &format!("f{index}"))
        )
    };
    let text: String = cases.iter().enumerate().map(function).collect();
    let file = File::new("bad.ll", &File::new("bad.c", &text).ir("-O0"));
    for (index, (_, kind, construct)) in cases.into_iter().enumerate() {
        let error = file.load(&format!("f{index}")).unwrap_err();
        assert_eq!(
            (error.kind, error.line),
            (kind, Some(index as u32 + 1)),
            "{error}"
        );
        assert!(
            error.path.file_name() == Some(Path::new("bad.c").as_os_str())
                && error.cause.contains(construct),
            "{error}"
        );
    }
}

#[test]
fn an_array_inside_an_argument_has_bounds_too() {
    let text = "struct s { long v[2], next; };\n\
                long past(struct s *p) { long sum = 0; for (int i = 0; i <= 2; i++) sum += p->v[i]; return sum; }\n\
                long end(struct s *p) { long *end = &p->v[2]; return end[-1] + p->next; }";
    let file = File::new("member.c", text);
    assert!(
        file.load("past")
            .unwrap_err()
            .to_string()
            .contains("member.c:2: undefined behaviour in past: the index 2")
    );
    assert_eq!(
        file.load("end").unwrap().source.program.run(&[1, 2, 4]),
        [6]
    );
}

#[test]
fn memory_that_only_some_paths_touch_is_noted() {
    let file = File::new(
        "some.c",
        "long f(const long *a, int n) { return n > 1 ? a[1] : a[0]; }",
    );
    assert!(
        file.load("f")
            .unwrap()
            .better_compiled
            .unwrap()
            .what
            .contains("16 bytes of `a`")
    );
}

const TYPES: [(&str, u32); 9] = [
    ("uint8_t", 8),
    ("int8_t", 8),
    ("int16_t", 16),
    ("uint32_t", 32),
    ("int32_t", 32),
    ("uint64_t", 64),
    ("int64_t", 64),
    ("U", 128),
    ("__int128", 128),
];

/// Statements that set the words `v[index]` and `v[index + 1]` from earlier ones, without undefined behaviour.
fn random_statement(rng: &mut Random, index: usize) -> String {
    let [a, b, c] = [(); 3].map(|()| match rng.random_range(0..8) {
        0 => format!("{}ull", ir::edge_word(rng, u64::MAX)),
        1 => format!("v[{}]", rng.random_range(0..index)),
        _ => format!("v[{}]", index - rng.random_range(1..5)),
    });
    let ((ty, bits), (other, _)) = (TYPES[rng.random_range(0..9)], TYPES[rng.random_range(0..9)]);
    let (k, pick) = (rng.random_range(0..bits), rng.random_range(0..6));
    let (arithmetic, order) = (
        ["+", "-", "*", "&", "|", "^"][pick],
        ["<", "<=", ">", ">=", "==", "!="][pick],
    );
    let sign = ["+", "-"][pick % 2];
    let value = match rng.random_range(0..14) {
        0 | 1 => format!("({ty})((U)({ty}){a} {arithmetic} (U)({other}){b})"),
        2 => format!("(U){a} {sign} {b} {sign} ({c} & 1)"),
        3 => format!("(U){a} {sign} ((U){b} + ({c} < {a})) + (U)-(__int128)({b} >> 63)"),
        4 => format!("({ty})((U){a} << 64 | {b}) >> {k}"),
        5 => format!("({ty})(((U){a} << 64 | {b}) << {k})"),
        6 => format!("({ty}){a} {order} ({ty}){b}"),
        7 => format!(
            "({a} {sign} {b} {order} {a}) {arithmetic} ({a} {sign} {b} {sign} ({c} & 1) < {a} {sign} {b})"
        ),
        8 => format!("({ty}){c} {order} 0 ? {a} : ({other}){b}"),
        9 => format!(
            "(-(uint64_t)({a} {order} {b}) & {c}) {arithmetic} ((({a} {order} {b}) - 1ull) & {a})"
        ),
        10 => format!("(U){a} * {b} + {c}"),
        11 => format!("(~{a} < {b}) + {c} + ({a} + {b} < {b})"),
        12 => format!(
            "({})(uint64_t){a} {} {}",
            ["int64_t", "uint64_t", "int32_t"][pick % 3],
            ["/", "%"][pick / 3],
            rng.random_range(1..1000)
        ),
        _ => format!(
            "((uint8_t *)v)[{}] + *(Unaligned *)((char *)v + {})",
            rng.random_range(0..8 * index),
            rng.random_range(0..8 * index - 8)
        ),
    };
    format!("t = {value}; v[{index}] = t; v[{index} + 1] = t >> 64;\n")
}

fn random_function(rng: &mut Random, statements: usize) -> String {
    let body: String = (0..statements)
        .map(|i| random_statement(rng, 4 + 2 * i))
        .collect();
    let count = 4 + 2 * statements;
    // Values that are no output leave their carries free to be merged.
    let outputs: String = (0..statements)
        .map(|i| format!("r[{i}] = v[{}];\n", rng.random_range(4..count)))
        .collect();
    format!(
        "#include <stdint.h>\ntypedef unsigned __int128 U;\ntypedef uint64_t __attribute__((aligned(1), may_alias)) Unaligned;\n\
         void f(uint64_t *r, const uint64_t *a) {{\nU t; uint64_t v[{count}] = {{a[0], a[1], a[2], a[3]}};\n{body}{outputs}}}\n"
    )
}

fn random_programs_agree(seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let text = random_function(&mut Random::seed_from_u64(seed), 150);
        let source = File::new("random.c", &text);
        agrees(
            &source
                .load("f")
                .unwrap_or_else(|error| panic!("seed {seed}: {error}")),
        );
        match File::new("random.ll", &source.ir("-O1")).load("f") {
            Ok(imported) => agrees(&imported),
            Err(error) => assert_eq!(error.kind, Kind::General, "seed {seed}: {error}"),
        }
    }
}

#[test]
fn random_programs_agree_with_the_compiler() {
    random_programs_agree(0..3);
}

#[test]
#[ignore = "a longer sweep"]
fn many_random_programs_agree_with_the_compiler() {
    random_programs_agree(3..40);
}

/// Words are replaced by other words of the text, which keeps most of it well-formed.
#[test]
fn damaged_ir_never_panics() {
    let source = File::new("idioms.c", IDIOMS);
    let (mut rng, mut imported) = (Random::seed_from_u64(1), 0);
    let file = File::new("damaged.ll", "");
    for level in ["-O0", "-O2"] {
        let text = source.ir(level);
        let names = exported(&text);
        let code = text
            .lines()
            .filter(|line| !line.starts_with('!') && !line.contains("#dbg"))
            .collect::<Vec<_>>()
            .join("\n");
        let words: Vec<&str> = code.split_inclusive([' ', '\n']).collect();
        for _ in 0..150 {
            let (mut damaged, place) = (words.clone(), rng.random_range(0..words.len()));
            let alike: Vec<_> = words
                .iter()
                .filter(|word| word.bytes().next() == words[place].bytes().next())
                .collect();
            damaged[place] = if rng.random() {
                alike[rng.random_range(0..alike.len())]
            } else {
                words[rng.random_range(0..words.len())]
            };
            let before = words[..place].concat();
            let inside = names
                .iter()
                .max_by_key(|name| before.rfind(&format!("@{name}(")))
                .unwrap();
            fs::write(&file.1, damaged.concat()).unwrap();
            if let Ok(function) = file.load(inside) {
                assert!(function.source.program.is_well_formed());
                imported += 1;
            }
        }
    }
    assert!(imported > 20, "{imported}");
}
