//! `limbsmith verify DIR` checks the files as they stand.

use serde_json::{Value, json};

use crate::support::Scratch;

const FIELD: &str = "0xd6b4c1f0e2a39587c3b1f2a4e5d6c8a1";

fn library() -> Scratch {
    Scratch::with_library(FIELD, "--ops mul,add")
}

fn function<'a>(manifest: &'a mut Value, name: &str) -> &'a mut Value {
    let mut functions = manifest["functions"].as_array_mut().unwrap().iter_mut();
    functions.find(|function| function["name"] == name).unwrap()
}

#[test]
fn files_as_windows_saves_them_still_verify() {
    let scratch = library();
    for (name, text) in scratch.snapshot("out") {
        scratch.write(
            &format!("out/{name}"),
            &format!("\u{feff}{}", text.replace('\n', "\r\n")),
        );
    }
    assert_eq!(scratch.json(0, "verify out")["verdict"], "proved");
}

#[test]
fn edited_assembly_is_judged_on_its_merits() {
    let scratch = library();
    let original = scratch.read("out/f.S");
    let edited = |code, anchor, old, new| {
        scratch.write("out/f.S", &original);
        scratch.edit("out/f.S", anchor, old, new);
        scratch.expect(code, "verify out")
    };
    assert!(edited(0, "\nf_mul:", "\tret", "\tnop\n\tret").contains("was edited"));
    assert!(edited(1, "\nf_mul:", "\tadc", "\tstc\n\tadc").contains("f_mul in f.S: wrong"));
    assert!(edited(1, "\nf_mul:", "\tret", "\txor %ebx, %ebx\n\tret").contains("rbx"));
    edited(1, "\nf_mul:", "\tendbr64", "\tmovq $0, 16(%rdi)");
    edited(1, "\nf_mul:", "c3b1f2a4e5d6c8a1", "c3b1f2a4e5d6c8a3");
    assert!(edited(3, "\nf_mul:", "\tret", "\tcpuid\n\tret").contains("cpuid"));
    assert!(edited(3, "\nf_mul:", "\tret", "\tnonsense").contains("cannot be checked"));
}

#[test]
fn any_other_change_is_undecided() {
    let scratch = library();
    scratch.edit("out/f.h", "", "F_LIMBS 2", "F_LIMBS 1");
    std::fs::remove_file(scratch.path("out/f.c")).unwrap();
    let changes = scratch.json(3, "verify out")["changes"].take();
    assert_eq!([&changes[0]["file"], &changes[1]["file"]], ["f.h", "f.c"]);
}

#[test]
fn a_weakened_contract_does_not_let_wrong_code_through() {
    let scratch = library();
    scratch.edit_json("out/limbsmith.json", |manifest| {
        function(manifest, "mul")["contract"] = json!([])
    });
    assert!(
        scratch
            .expect(3, "verify out")
            .contains("the contract of mul")
    );

    // Addition's code and contract, under the name of multiplication.
    scratch.edit_json("out/limbsmith.json", |manifest| {
        let add = function(manifest, "add").clone();
        let mul = function(manifest, "mul");
        (mul["contract"], mul["assembly"]) = (add["contract"].clone(), add["assembly"].clone());
    });
    assert!(scratch.expect(3, "verify out").contains("f_mul"));
    scratch.expect(3, "build --from out/limbsmith.json -o again");
    assert!(!scratch.path("again").exists());
}

#[test]
fn a_changed_invariant_or_modulus_is_refused() {
    for (field, value) in [("value_max", "0"), ("modulus", "13")] {
        let scratch = library();
        scratch.edit_json("out/limbsmith.json", |manifest| {
            manifest["layout"]["representation"][field] = value.into()
        });
        scratch.expect(2, "verify out");
    }
}

#[test]
fn the_code_is_checked_inside_a_linked_binary() {
    let scratch = library();
    scratch.shell("cc -O2 -shared -fPIC out/*.c out/*.S -o good.so && cp out/f.S bad.S");
    assert!(
        scratch
            .expect(0, "verify out --object good.so")
            .contains("functions in good.so")
    );
    scratch.edit("bad.S", "\nf_mul:", "\tadc", "\tstc\n\tadc");
    scratch.shell("echo 'int main(void) { return 0; }' > main.c && cc main.c bad.S -o bad && cc main.c -o none");
    assert!(
        scratch
            .expect(1, "verify out --object bad")
            .contains("f_mul in bad: wrong")
    );
    scratch.expect(2, "verify out --object none");
}

#[test]
fn an_edit_that_other_builds_would_see_differently_is_undecided() {
    for new in [
        "#ifdef __OPTIMIZE__\n\tret\n#endif\n\tendbr64",
        "\t.weak f_add\n\tendbr64",
    ] {
        let scratch = library();
        scratch.edit("out/f.S", "\nf_add:", "\tendbr64", new);
        assert!(
            scratch
                .expect(3, "verify out")
                .contains("only edits of instructions")
        );
    }
}

#[test]
fn baseline_code_may_not_need_an_extension() {
    let scratch = Scratch::with_library(FIELD, "--ops add --cpu baseline");
    scratch.edit(
        "out/f.S",
        "\nf_add:",
        "\tret",
        "\trorx $1, %rax, %rax\n\tret",
    );
    assert!(scratch.expect(3, "verify out").contains("needs BMI2"));
}

#[test]
fn an_optimized_function_has_the_same_limits_on_edits() {
    let scratch = Scratch::new();
    let array = |name| json!([{ "datatype": "u64[1]", "name": name }]);
    let copy = json!({ "datatype": "u64", "name": ["out1[0]"], "operation": "=", "arguments": ["arg1[0]"] });
    let source = json!({ "operation": "f", "arguments": array("arg1"), "returns": array("out1"), "body": [copy] });
    scratch.write("f.json", &source.to_string());
    scratch.expect(0, "optimize f.json --evals 0 --cpu baseline -o out");
    let original = scratch.read("out/f.S");
    for (code, new, message) in [
        (0, "\tnop\n\tret", "proved"),
        (
            3,
            "#ifdef __OPTIMIZE__\n\tud2\n#endif\n\tret",
            "only edits of instructions",
        ),
        (3, "\trorx $1, %rax, %rax\n\tret", "needs BMI2"),
    ] {
        scratch.write("out/f.S", &original);
        scratch.edit("out/f.S", "\nf:", "\tret", new);
        assert!(scratch.expect(code, "verify out").contains(message));
    }
}
