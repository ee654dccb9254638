(** The state of one thread, and the process that it runs in. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Machine.Map Machine.Instruction.
Import ListNotations.
Local Open Scope Z_scope.

(** No instruction of the model reads the adjust flag or sets the direction flag, which every
    calling convention requires to be clear. So neither is part of the state. *)
Inductive flag := CF | OF | ZF | SF | PF.

Definition flag_index (f : flag) : N :=
  match f with CF => 0 | OF => 1 | ZF => 2 | SF => 3 | PF => 4 end%N.

(** What a timing attacker is taken to see: the address of every instruction executed, and so
    every branch, and the place of every access to memory. *)
Inductive event :=
| Fetch (at_address : Z)
| Access (writes : bool) (at_address size stack_top : Z).  (** [stack_top] is rsp at the time. *)

Record state := State {
  rip : Z;
  registers : table Z;
  flags : table (option Z);
  memory : table Z;
  trace : list event  (** Newest first. *)
}.

Definition wrap (x : Z) : Z := x mod 2 ^ 64.

Definition or_zero (x : option Z) : Z := match x with Some x => x | None => 0 end.

Definition register (s : state) (r : N) : Z := wrap (or_zero (lookup (registers s) r)).

(** [None] where the manual says "undefined". Reading such a flag is a fault. *)
Definition flag_value (s : state) (f : flag) : option Z :=
  match lookup (flags s) (flag_index f) with Some value => value | None => None end.

Definition byte_at (m : table Z) (a : Z) : Z := or_zero (find_at m a) mod 256.

Definition little_endian (bytes : list Z) : Z := fold_right (fun b rest => b + 256 * rest) 0 bytes.

Definition byte_of (x i : Z) : Z := (x / 2 ^ (8 * i)) mod 256.

Definition load (m : table Z) (a size : Z) : Z :=
  little_endian (map (fun i => byte_at m (a + i)) (up_to size)).

Definition store (m : table Z) (a size x : Z) : table Z := fill m a (map (byte_of x) (up_to size)).

(** Addresses that may be read, and perhaps written. *)
Record mapping := Mapping { mapping_start : Z; mapping_size : Z; mapping_writable : bool }.

(** What does not change while code runs. Instructions are fetched from the image and not from
    [memory]: code is taken to be mapped without write permission. *)
Record process := Process {
  image_of : image;
  code_origin : Z;
  data_origins : list Z;  (** The load address of each segment. *)
  mappings : list mapping
}.

Definition data_origin (p : process) (segment : N) : Z := or_zero (item (data_origins p) segment).

Definition permits (p : process) (writes : bool) (a : Z) : bool :=
  (0 <=? a) && (a <? 2 ^ 64) &&
  existsb (fun m => (mapping_start m <=? a) && (a <? mapping_start m + mapping_size m)
                    && (negb writes || mapping_writable m)) (mappings p).
