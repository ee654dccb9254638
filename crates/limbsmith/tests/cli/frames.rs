//! What `inv`, `sqrt` and `legendre` do with the stack, seen from programs that call them.

use crate::support::Scratch;

/// The three numbers that the program prints, once linked with the library.
fn figures(scratch: &Scratch, program: &str) -> [u64; 3] {
    scratch.write("main.c", program);
    let printed = scratch.shell("cc -O1 main.c out/f.c out/f.S -o main && ./main");
    let numbers = printed.split_whitespace().map(|word| word.parse().unwrap());
    Vec::from_iter(numbers).try_into().unwrap()
}

#[test]
fn wiped_drivers_leave_nothing_that_depends_on_the_operand() {
    let left = |options| {
        let scratch = Scratch::with_library("2^89-1", options);
        figures(&scratch, include_str!("frames/wipe.c"))
    };
    assert_eq!(left("--wipe"), [0; 3]);
    assert_eq!(
        left("--wipe --frame-pointer --abi win64 --cpu baseline"),
        [0; 3]
    );
    assert!(left("").iter().all(|&bytes| bytes > 0));
}

#[test]
fn the_caller_is_found_from_every_instruction_of_a_driver() {
    let scratch = Scratch::with_library("2^89-1", "--frame-pointer --wipe");
    let [stops, missed_by_tables, missed_by_pointers] =
        figures(&scratch, include_str!("frames/walk.c"));
    assert!(stops > 5000);
    assert_eq!(missed_by_tables, 0);
    // No function has a frame at its endbr64, push, mov or ret.
    assert_eq!(missed_by_pointers, 3 * 4);
}
