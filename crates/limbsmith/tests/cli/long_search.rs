//! Searches that are interrupted, killed, resumed and merged.

use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::support::{Scratch, printed};

const BUILD: &str = "build 2^127-1 --name f --ops mul";
const STATE: &str = "out/.search/state.json";

/// Starts a search that would not end by itself, and waits until it has saved its state.
fn endless_search(scratch: &Scratch) -> Child {
    let mut command = scratch.command(&format!("{BUILD} -o out --time 10h"));
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    while !scratch.path(STATE).exists() {
        assert!(child.try_wait().unwrap().is_none(), "the search ended");
        std::thread::sleep(Duration::from_millis(50));
    }
    child
}

/// The candidates and the whole seconds that the saved search has spent.
fn saved_effort(scratch: &Scratch) -> (u64, f64) {
    let state: Value = serde_json::from_str(&scratch.read(STATE)).unwrap();
    let search = &state["jobs"]["mul"]["search"];
    (
        search["evaluations"].as_u64().unwrap(),
        search["elapsed"]["secs"].as_f64().unwrap(),
    )
}

#[test]
fn ctrl_c_finishes_with_a_proved_library() {
    let scratch = Scratch::new();
    let child = endless_search(&scratch);
    let second = scratch
        .command(&format!("{BUILD} -o out --evals 0"))
        .output();
    scratch.shell(&format!("kill -INT {}", child.id()));
    assert!(printed(0, child.wait_with_output().unwrap()).contains("interrupted"));
    assert!(printed(2, second.unwrap()).contains("another limbsmith"));
    scratch.expect(0, "verify out");
}

#[test]
fn a_killed_search_changes_nothing_and_resumes() {
    let scratch = Scratch::with_library("13", "--ops mul");
    let before = scratch.snapshot("out");
    let mut child = endless_search(&scratch);
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(scratch.snapshot("out"), before);

    assert!(
        scratch
            .expect(2, "build 17 -o out --resume")
            .contains("something else")
    );
    let (evals, spent) = saved_effort(&scratch);
    let budget = evals + 10;
    let built = scratch.json(0, &format!("{BUILD} -o out --resume --evals {budget}"));
    assert_eq!(built["searched"][0]["evals"], budget);
    let seconds = built["searched"][0]["seconds"].as_f64();
    assert!(
        seconds >= Some(spent),
        "the first run's time is carried over"
    );
}

#[test]
fn merge_passes_over_missing_damaged_and_wrong_shards() {
    let scratch = Scratch::new();
    for shard in 1..=2 {
        scratch.expect(
            0,
            &format!("{BUILD} -o s{shard} --evals 300 --shard {shard}/5"),
        );
    }
    scratch.shell("cp -r s1 s3 && truncate -s 99 s3/limbsmith.json && cp -r s1 s4");
    scratch.edit_json("s4/limbsmith.json", |manifest| {
        manifest["functions"][4]["assembly"][0]["routine"]["code"] = "c3".into()
    });
    scratch.expect(0, "bench --record s1 s2");
    let merged = scratch.json(0, "merge s1 s2 s3 s4 s5 --worst-case -o out");
    assert_eq!(merged["merged"], serde_json::json!(["s1", "s2"]));
    scratch.expect(0, "verify out");

    scratch.expect(0, "build 13 --name f --ops mul --evals 0 -o other");
    assert!(
        scratch
            .expect(2, "merge s1 other -o mixed")
            .contains("different libraries")
    );
}

/// A limit on the size of files fails writes as a full disk does, and needs no privilege.
#[test]
fn a_full_disk_loses_nothing() {
    let scratch = Scratch::new();
    scratch.expect(0, &format!("{BUILD} -o out --evals 100"));
    let before = (scratch.snapshot("out"), scratch.snapshot("out/.search"));
    let resume = format!("{BUILD} -o out --resume --evals 200");
    let printed = scratch.shell(&format!(
        "trap '' XFSZ; ulimit -f 0; limbsmith {resume} || echo exit $?"
    ));
    for expected in ["cannot be saved", "cannot write", "exit 2"] {
        assert!(printed.contains(expected), "{printed}");
    }
    assert_eq!(
        (scratch.snapshot("out"), scratch.snapshot("out/.search")),
        before
    );
    assert_eq!(scratch.json(0, &resume)["searched"][0]["evals"], 200);
    scratch.expect(0, "verify out");
}
