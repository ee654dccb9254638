(** Lets Coq read the values that the Rust kernel prints.

    Rust has one type for four types of number, so it prints each as a [Z]. Coq converts it to the
    type that it expects, which the hints [&] carry into lists, pairs and options. *)

From Coq Require Export ZArith.

Coercion Z.to_N : Z >-> N.
Coercion Z.to_pos : Z >-> positive.
Coercion Z.to_nat : Z >-> nat.

Arguments cons {A} & _ _.
Arguments app {A} & _ _.
Arguments pair {A B} & _ _.
Arguments Some {A} & _.
