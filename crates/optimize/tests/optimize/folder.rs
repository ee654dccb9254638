//! An optimized function's folder, as written and as edited.

use std::fs;

use import::{Choice, parse_json};
use library::{Search, Silent};
use limbsmith_optimize::{check, optimize};
use search::Target;
use verify::foreign::Verdict;

/// (a0·a1 + a1·a1) split at bit 51, for 52-bit inputs.
const SOURCE: &str = r#"{"operation": "f",
  "arguments": [{"datatype": "u64[2]", "name": "a", "lbound": null, "ubound": "0xfffffffffffff"}],
  "returns": [{"datatype": "u64[2]", "name": "r"}],
  "body": [
    {"name": ["x"], "datatype": "u128", "operation": "*", "arguments": ["a[0]", "a[1]"]},
    {"name": ["y"], "datatype": "u128", "operation": "*", "arguments": ["a[1]", "a[1]"]},
    {"name": ["s"], "datatype": "u128", "operation": "+", "arguments": ["x", "y"]},
    {"name": ["r[0]"], "datatype": "u64", "operation": "&", "arguments": ["s", "0x7ffffffffffff"]},
    {"name": ["r[1]"], "datatype": "u64", "operation": ">>", "arguments": ["s", "51"]}]}"#;

#[test]
fn edits_are_caught() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let source = parse_json(SOURCE, Choice::Only).unwrap();
    optimize(source, Target::default(), &Search::none(), folder, &Silent).unwrap();
    let is_clean = || {
        let checked = check(folder, None).unwrap();
        let is_proved = checked.findings.iter().all(|f| f.fault.is_none());
        !checked.findings.is_empty() && is_proved && checked.changes.is_empty()
    };
    assert!(is_clean());

    let assembly = fs::read_to_string(folder.join("f.S")).unwrap();
    fs::write(
        folder.join("f.S"),
        format!("/* a harmless edit */\n{assembly}"),
    )
    .unwrap();
    assert!(is_clean());

    let dropped_carry = assembly
        .replace("adcx", "add")
        .replace("adox", "add")
        .replace("adc", "add");
    assert_ne!(dropped_carry, assembly);
    fs::write(folder.join("f.S"), dropped_carry).unwrap();
    let findings = check(folder, None).unwrap().findings;
    assert!(
        matches!(findings[1].fault, Some(Verdict::Wrong(_))),
        "{findings:?}"
    );

    fs::write(folder.join("f.S"), assembly).unwrap();
    fs::write(folder.join("f.h"), "void f(void);\n").unwrap();
    assert_eq!(check(folder, None).unwrap().changes[0].file, "f.h");
}

#[test]
fn a_file_of_the_user_is_not_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let header = folder.path().join("f.h");
    fs::write(&header, "mine").unwrap();
    let source = parse_json(SOURCE, Choice::Only).unwrap();
    assert!(
        optimize(
            source,
            Target::default(),
            &Search::none(),
            folder.path(),
            &Silent
        )
        .is_err()
    );
    assert_eq!(fs::read_to_string(header).unwrap(), "mine");
}
