//! The reader of formula files.

use ir::formula::{Expression, Line};
use limbsmith_field::formulas::read;

const FP2: &str = "formula fp2_mul(a0, a1, b0, b1) -> (c0, c1)
    t0 = a0 * b0
    t1 = a1 * b1
    c0 = t0 - t1
    c1 = (a0 + a1) * (b0 + b1) - t0 - t1
";

fn expression(text: &str) -> Expression {
    let formulas = read(&format!("formula f(a, b, c) -> (r)\n r = {text}")).unwrap();
    match &formulas[0].written.main.lines[..] {
        [Line::Assigned(e)] => e.clone(),
        lines => panic!("{lines:?}"),
    }
}

#[test]
fn operators_bind_as_in_mathematics() {
    let pairs = [
        ("-a^2", "-(a^2)"),
        ("a - b - c", "(a - b) - c"),
        ("a + b * c^3", "a + (b * (c^(3)))"),
        ("a * -b + c", "(a * (-b)) + c"),
        ("0XfF * a", "255 * a"),
    ];
    for (bare, enclosed) in pairs {
        assert_eq!(expression(bare), expression(enclosed), "{bare}");
    }
    assert_ne!(expression("a - b - c"), expression("a - (b - c)"));
    assert_ne!(expression("-a^2"), expression("(-a)^2"));
}

#[test]
fn layout_does_not_matter() {
    let clean = read(FP2).unwrap().remove(0);
    let typed = [
        FP2.replace('\n', "\r\n"),
        FP2.replace('\n', "\r"),
        FP2.replace('\n', "  # why\n\n"),
        FP2.replace("    ", "").replace("formula", "Formula"),
        FP2.replace(' ', "\u{a0}\t"),
        FP2.replace(", ", ",\n").replace("(b0 + b1)", "(b0\n + b1)"),
        FP2.replace("(c0, c1)", "c0, c1").trim_end().into(),
    ];
    for text in typed {
        let formula = read(&text).unwrap().remove(0);
        assert_eq!(
            (&formula.written, &formula.parameters),
            (&clean.written, &clean.parameters),
            "{text}"
        );
        assert_eq!(read(&formula.source).unwrap()[0].written, clean.written);
    }
}

#[test]
fn mistakes_have_a_line_and_a_caret() {
    // `@` marks the place of the caret.
    let cases = [
        ("formula f(a) -> (r)\n r = a + @b", "unknown name `b`"),
        ("formula f(a) -> (r, @s)\n r = a", "`s` is never set"),
        (
            "formula f(a) -> (r)\n t = a\n @t = a\n r = t",
            "defined twice",
        ),
        ("formula f(a) -> (r)\n @a = 1", "defined twice"),
        ("formula f(a, @a) -> (r)\n r = a", "defined twice"),
        ("formula f(a) -> (@a)", "defined twice"),
        (
            "formula f() -> (r)\n r = 1\nformula @f() -> (r)\n r = 1",
            "defined twice",
        ),
        ("formula f(a) -> (r)\n r = @r + a", "read before it is set"),
        (
            "formula f(a) -> (r)\n r = a^@99999999999999999999999",
            "exponent is larger",
        ),
        ("formula f(a) -> (r)\n r = a^@-1", "expected an exponent"),
        ("formula f(a) -> (r)\n r = a^2@^3", "plain number"),
        (
            "formula f(a) -> (r)\n r = g(a)\nformula g(a) -> (r)\n r = @f(a)",
            "call itself",
        ),
        ("formula f(a) -> (r)\n r = @inv(a)", "unknown formula"),
        ("formula f(a, c: bit) -> (r)\n r = a * @c", "is a bit"),
        ("formula f(a, c) -> (r)\n r = select(a, a, @c)", "is no bit"),
        (
            "formula f(a, c: bit) -> (r)\n r = @cswap(a, a, c)",
            "2 output(s)",
        ),
        (
            "formula f(a, c: bit) -> (r)\n r = select(a@)",
            "takes 3 argument(s)",
        ),
        ("formula f(a) -> (r, s)\n r, s = @a", "expected a call"),
        ("formula f(a) -> (r)\n r = @(a + 1\n s = a", "never closed"),
        (
            "formula f(a) -> (r)\n r = a @/ 2",
            "unexpected character '/'",
        ),
        ("formula f(a) -> (r)\n r = @2a", "not a number"),
        ("formula f(a) -> (r)\n r = a +@", "the end of the line"),
        ("formula f(a)@\n r = a", "expected `->`"),
        ("formula f(a: @int) -> (r)", "expected `bit`"),
        ("@r = a", "expected `formula`"),
        ("@# nothing", "no formula"),
    ];
    for (marked, cause) in cases {
        let before = marked.split('@').next().unwrap();
        let place = (
            before.split('\n').count(),
            before.rsplit('\n').next().unwrap().len() + 1,
        );
        let mistake = read(&marked.replace('@', "")).unwrap_err();
        let text = mistake.to_string();
        assert_eq!((mistake.line, mistake.column), place, "{text}");
        assert!(text.contains(cause), "{text}");
        assert!(
            text.contains(&format!("| {}^", " ".repeat(place.1 - 1))),
            "{text}"
        );
    }
}

#[test]
fn limits_are_kept() {
    let body = |text: String| format!("formula f(a) -> (r)\n r = {text}");
    let doubling = (0..60).map(|i| format!("formula f{i}(a) -> (r)\n r = f{0}(f{0}(a))\n", i + 1));
    let cases = [
        (body("(".repeat(9000) + "a" + &")".repeat(9000)), "nest"),
        (body("-".repeat(9000) + "a"), "nest"),
        (body("a + ".repeat(100_000) + "a"), "operations"),
        (
            doubling.collect::<String>() + "formula f60(a) -> (r)\n r = a",
            "operations",
        ),
        (" ".repeat(2 << 20), "bytes"),
    ];
    for (text, cause) in cases {
        let mistake = read(&text).unwrap_err().to_string();
        assert!(mistake.contains(cause) && mistake.len() < 600, "{mistake}");
    }
    let longest = read(&body("a + ".repeat(4000) + "a")).unwrap();
    assert_eq!(longest[0].written.circuit().gates.len(), 4000);
}
