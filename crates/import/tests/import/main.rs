//! The JSON reader: its arithmetic against Rust's own, and its refusals. C and LLVM IR are in `c`.

mod c;

use ir::edge_word;
use limbsmith_import::{Choice, Source, parse_json};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use serde_json::{Value, json};

fn function(body: Value) -> Value {
    json!({
        "operation": "f",
        "arguments": [{ "datatype": "u64[2]", "name": "a", "lbound": null, "ubound": null }],
        "returns": [{ "datatype": "u64[2]", "name": "r" }],
        "body": body,
    })
}

fn node(names: &[&str], datatype: &str, operation: &str, arguments: Value) -> Value {
    json!({ "name": names, "datatype": datatype, "operation": operation, "arguments": arguments })
}

fn read(document: &Value) -> Result<Source, String> {
    parse_json(&document.to_string(), Choice::Only)
}

/// A random expression, its value on these inputs as 128 bits, and whether it is signed.
fn expression(rng: &mut Random, inputs: [u64; 2], depth: u32) -> (Value, u128, bool) {
    if depth == 0 {
        return match rng.random_range(0..3) {
            2 => {
                let c = edge_word(rng, u64::MAX);
                (json!(format!("{c:#x}")), c.into(), false)
            }
            i => (json!(format!("a[{i}]")), inputs[i].into(), false),
        };
    }
    let (a, x, x_is_signed) = expression(rng, inputs, depth - 1);
    let (b, y, _) = expression(rng, inputs, depth - 1);
    let k = rng.random_range(0..128);
    let widest = if x_is_signed { "i128" } else { "u128" };
    let wide = node(&[], widest, "static_cast", json!([a]));
    let (operation, arguments, value) = match rng.random_range(0..10) {
        0 => ("+", json!([a, b]), x.wrapping_add(y)),
        1 => ("-", json!([a, b]), x.wrapping_sub(y)),
        2 => ("*", json!([a, b]), x.wrapping_mul(y)),
        3 => ("&", json!([a, b]), x & y),
        4 => ("|", json!([a, b]), x | y),
        5 => ("~", json!([a]), !x),
        6 => ("<<", json!([wide, k]), x << k),
        7 if x_is_signed => (">>", json!([wide, k]), (x as i128 >> k) as u128),
        7 => (">>", json!([wide, k]), x >> k),
        8 => ("!", json!([a]), (x == 0).into()),
        _ => ("cmovznz", json!([a, b, "5"]), if x == 0 { y } else { 5 }),
    };
    let (bits, signed) = ([8, 32, 64, 128, 128][rng.random_range(0..5)], rng.random());
    let raised = value << (128 - bits);
    let wrapped = if signed {
        (raised as i128 >> (128 - bits)) as u128
    } else {
        raised >> (128 - bits)
    };
    let datatype = format!("{}{bits}", if signed { 'i' } else { 'u' });
    (node(&[], &datatype, operation, arguments), wrapped, signed)
}

#[test]
fn expressions_wrap_into_their_types() {
    let mut rng = Random::seed_from_u64(0);
    for _ in 0..600 {
        let inputs = [(); 2].map(|()| edge_word(&mut rng, u64::MAX));
        let (tree, value, _) = expression(&mut rng, inputs, 3);
        let source = read(&function(json!([
            node(&["x"], "u128", "static_cast", json!([tree])),
            node(&["r[0]"], "u64", "static_cast", json!(["x"])),
            node(&["r[1]"], "u64", ">>", json!(["x", "64"])),
        ])));
        let program = source.unwrap().program;
        assert!(program.is_well_formed(), "{tree}");
        assert_eq!(
            program.run(&inputs),
            [value as u64, (value >> 64) as u64],
            "{tree} on {inputs:?}"
        );
    }
}

#[test]
fn carries_and_products_split_at_their_size() {
    let mut rng = Random::seed_from_u64(1);
    for size in [51, 64] {
        let ones = u64::MAX >> (64 - size);
        for _ in 0..100 {
            let inputs = [(); 2].map(|()| edge_word(&mut rng, ones));
            let [a, b] = inputs.map(u128::from);
            for (operation, arguments, low, high) in [
                (
                    "addcarryx",
                    json!(["1", "a[0]", "a[1]"]),
                    a + b + 1,
                    (a + b + 1) >> size,
                ),
                (
                    "subborrowx",
                    json!(["1", "a[0]", "a[1]"]),
                    a.wrapping_sub(b + 1),
                    (a <= b).into(),
                ),
                ("mulx", json!(["a[0]", "a[1]"]), a * b, (a * b) >> size),
            ] {
                let mut statement = node(&["r[0]", "r[1]"], "(auto)", operation, arguments);
                statement["parameters"] = json!({ "size": size });
                let program = read(&function(json!([statement]))).unwrap().program;
                assert_eq!(program.run(&inputs), [low as u64 & ones, high as u64]);
            }
        }
    }
}

fn copy(to: &str, from: &str) -> Value {
    node(&[to], "(auto)", "=", json!([from]))
}

#[test]
fn a_source_that_is_unsafe_in_place_allows_no_aliasing() {
    let aliases = |body| read(&function(body)).unwrap().signature.may_alias;
    assert_eq!(
        aliases(json!([copy("r[0]", "a[0]"), copy("r[1]", "a[1]")])),
        [(0, 1)]
    );
    assert_eq!(
        aliases(json!([copy("r[0]", "a[1]"), copy("r[1]", "a[0]")])),
        []
    );
}

#[test]
fn refusals_name_the_place_and_the_cause() {
    let one = |statement| function(json!([statement])).to_string();
    for (text, expected) in [
        (
            one(copy("r[0]", "x")),
            "statement 1 ([\"r[0]\"]): x is used before it is defined",
        ),
        (one(copy("r[0]", "a[0]")), "r[1] is never set"),
        (one(copy("r[2]", "a[0]")), "r[2] is no cell of an output"),
        (one(copy("a[0]", "0")), "it assigns to the argument a[0]"),
        (
            one(node(&["x"], "u64", "%", json!([1, 2]))),
            "no operation \"%\" with 2 operands",
        ),
        (
            one(node(&["x"], "u64", "<<", json!([1, "a[0]"]))),
            "not a constant below 128",
        ),
        (
            one(node(&["x"], "f64", "+", json!([1, 2]))),
            "the datatype \"f64\" is unknown",
        ),
        (
            one(copy("x", "0")).replace("\"f\"", "\"f; g\""),
            "no C identifier",
        ),
        ("[".repeat(100_000), "line 1 is nested more than 4000 deep"),
        ("{\n".into(), "line 2"),
    ] {
        let message = parse_json(&text, Choice::Only).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn refusals_name_the_line() {
    let sum = |operand| node(&["r[1]"], "u64", "+", json!(["a[0]", operand]));
    let inner = |operation, count| node(&[], "u64", operation, json!(["a[1]", count]));
    for (statement, culprit, lines_before, expected) in [
        (
            sum(json!("ghost")),
            "ghost",
            0,
            "ghost is used before it is defined",
        ),
        (
            sum(json!("a[2]")),
            "a[2]",
            0,
            "a[2] lies outside every array",
        ),
        (sum(inner("rol", 77)), "77", 3, "no operation \"rol\""),
        (
            sum(inner("<<", 77)),
            "77",
            3,
            "a shift by 77 is undefined on 64 bits",
        ),
        (
            sum(inner(">>", 77)),
            "77",
            3,
            "a shift by 77 is undefined on 64 bits",
        ),
    ] {
        let mut faulty = function(json!([copy("r[0]", "a[1]"), statement]));
        faulty["operation"] = "g".into();
        // Keys in order put `arguments` first, on the line after the brace.
        let mut document = json!([function(json!([])), faulty]);
        document.sort_all_objects();
        let text = format!("{document:#}");
        let line = 1 + text
            .lines()
            .position(|line| line.contains(culprit))
            .unwrap()
            - lines_before;
        let message = parse_json(&text, Choice::Named("g")).unwrap_err();
        assert!(
            message.starts_with(&format!("line {line}: in g, statement 2")),
            "{line}: {message}"
        );
        assert!(message.contains(expected), "{message}");
    }
}

/// Any value of a valid document gives way to another part of it, or to something odd.
#[test]
fn rearranged_documents_are_read_or_refused_with_a_line() {
    fn pointers(value: &Value, path: String, found: &mut Vec<String>) {
        let items = value.as_array().into_iter().flatten().enumerate();
        items.for_each(|(i, item)| pointers(item, format!("{path}/{i}"), found));
        let fields = value.as_object().into_iter().flatten();
        fields.for_each(|(key, item)| pointers(item, format!("{path}/{key}"), found));
        found.push(path);
    }
    let odd = json!([null, [], {}, "", -1, 1e300, true, "é", "_", "mulx", "subborrowx", "i1", "u0", "u7", "u64[0]", "u8[4096]", "-0x1", {"size": 1}]);
    let mut rng = Random::seed_from_u64(3);
    let mut accepted = 0;
    for _ in 0..1500 {
        let (tree, ..) = expression(&mut rng, [0, 0], 2);
        let mut carry = node(
            &["r[0]", "c"],
            "(auto)",
            "addcarryx",
            json!(["1", tree, "a[1]"]),
        );
        carry["parameters"] = json!({ "size": 51 });
        let mut document = function(json!([carry, copy("r[1]", "c")]));
        let mut places = Vec::new();
        pointers(&document, String::new(), &mut places);
        let [from, to] = [(); 2].map(|()| &places[rng.random_range(0..places.len())]);
        let part = match odd.get(rng.random_range(0..36)) {
            Some(odd) => odd.clone(),
            None => document.pointer(from).unwrap().clone(),
        };
        *document.pointer_mut(to).unwrap() = part;
        match read(&document) {
            Ok(source) => {
                assert!(source.program.is_well_formed(), "{document}");
                accepted += 1;
            }
            Err(message) => assert!(message.starts_with("line 1: "), "{message}"),
        }
    }
    assert!(accepted > 100);
}

#[test]
fn a_byte_order_mark_and_line_endings_change_nothing() {
    let document = function(json!([copy("r[0]", "0XFF"), copy("r[1]", "a[1]")]));
    let saved = format!("\u{feff}{document:#}\n\n").replace('\n', "\r\n");
    assert_eq!(
        parse_json(&saved, Choice::Only).unwrap(),
        read(&document).unwrap()
    );
}

#[test]
fn damaged_files_never_panic() {
    let mut rng = Random::seed_from_u64(2);
    let (tree, ..) = expression(&mut rng, [0, 0], 2);
    let text = function(json!([
        node(&["r[0]"], "u64", "=", json!([tree])),
        copy("r[1]", "a[1]")
    ]))
    .to_string();
    let pieces = [
        "",
        "0",
        "1",
        "128",
        "-",
        "u1",
        "i",
        "[",
        "]",
        "\"",
        "null",
        "99999999999999999999",
        ",",
    ];
    for _ in 0..1500 {
        let start = rng.random_range(0..text.len() - 3);
        let mut damaged = text.clone();
        damaged.replace_range(
            start..start + rng.random_range(0..3),
            pieces[rng.random_range(0..pieces.len())],
        );
        if let Ok(source) = parse_json(&damaged, Choice::Only) {
            assert!(source.program.is_well_formed(), "{damaged}");
        }
    }
}
