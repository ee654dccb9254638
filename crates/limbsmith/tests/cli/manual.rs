//! The manual's commands and the examples work as written.

use std::path::Path;

use crate::support::Scratch;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// Runs a page's `sh` blocks in order, with their searches cut short.
fn follow(page: &str) -> String {
    let text = std::fs::read_to_string(Path::new(ROOT).join("docs").join(page)).unwrap();
    let blocks = text
        .split("```sh\n")
        .skip(1)
        .filter_map(|rest| rest.split("```").next());
    let script: String = blocks.collect();
    assert!(script.contains("limbsmith"));
    Scratch::new().shell(
        &script
            .replace("--time 60s", "--time 200ms")
            .replace("--time 90s", "--time 300ms"),
    )
}

#[test]
fn tutorial() {
    let printed = follow("tutorial.md");
    assert!(printed.contains("\n38\n") && printed.contains("f25519_add in f25519.S: wrong"));
}

#[test]
fn shipping() {
    follow("shipping.md");
}

#[test]
fn long_searches() {
    assert!(follow("long-searches.md").contains("merged 2 of 2"));
}

#[test]
fn cryptopt() {
    assert!(follow("cryptopt.md").contains("went on from"));
}

#[test]
fn cmake_example() {
    let script = format!(
        "cmake -S '{ROOT}/examples/cmake' -B . && cmake --build . && ctest --output-on-failure"
    );
    assert!(
        Scratch::new()
            .shell(&script)
            .contains("0 tests failed out of 2")
    );
}

#[test]
fn the_release_archive_works_where_it_is_unpacked() {
    let printed = Scratch::new().shell(&format!(
        r#"archive=$('{ROOT}/scripts/release' "$(command -v limbsmith)" .)
        tar -xvf "$archive" --strip-components=1
        env -i bin/limbsmith build 13 --evals 0 && env -i bin/limbsmith verify fp"#
    ));
    assert!(printed.contains("man1/limbsmith.1") && printed.contains("_limbsmith"));
}

#[test]
fn go_example() {
    let script = format!(
        "cp '{ROOT}'/examples/go/{{go.mod,main.go}} . && go generate main.go && gofmt -d main.go && go vet . && go run ."
    );
    assert!(
        Scratch::new()
            .shell(&script)
            .contains("\n[8 0 0 0 0 0 0 0]\n")
    );
}
