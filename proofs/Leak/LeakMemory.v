(** What the checker knows of the bytes of one block.

    A block is described by runs. Each run reaches from the end of the one before it up to its own
    offset, and bytes after the last run are secret. Any list is a valid description, so there is
    no invariant to keep. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Leak.LeakLanguage Leak.LeakLinear Leak.LeakValue.
Import ListNotations.
Local Open Scope Z_scope.

Inductive content :=
| Secret
| Public
| Zeros
| Image (shift : Z)  (** The byte at offset i is the file's byte at i + [shift]. *)
| Word (start : Z) (v : value).  (** Bytes of a word whose lowest byte is, or was, at [start]. *)

Definition runs : Type := list (Z * content).

Definition no_origin (v : value) : bool := match origin v with Some o => o =? 0 | None => false end.

(** Public, and no part of a pointer with an origin. *)
Definition plain (c : content) : bool :=
  match c with Secret => false | Word _ v => is_public v && no_origin v | _ => true end.

(** The runs from [offset] on. *)
Fixpoint skip (offset : Z) (rs : runs) : runs :=
  match rs with
  | (upto, _) :: rest => if upto <=? offset then skip offset rest else rs
  | [] => []
  end.

Definition alike (a b : content) : bool :=
  match a, b with Secret, Secret | Public, Public | Zeros, Zeros => true | _, _ => false end.

Definition push (upto : Z) (c : content) (rs : runs) : runs :=
  match rs with
  | (next, d) :: _ => if alike c d && (upto <=? next) then rs else (upto, c) :: rs
  | [] => if alike c Secret then [] else [(upto, c)]
  end.

(** [rs] below [offset], and [tail] from there on. *)
Fixpoint take (offset : Z) (rs tail : runs) : runs :=
  match rs with
  | [] => push offset Secret tail
  | (upto, c) :: rest =>
      if upto <? offset then push upto c (take offset rest tail) else push offset c tail
  end.

Definition splice (lo hi : Z) (middle rs : runs) : runs := take lo rs (take hi middle (skip hi rs)).

(** Whether the runs say nothing below [hi]. *)
Definition blank (hi : Z) (rs : runs) : bool :=
  match rs with [] => true | (upto, c) :: _ => alike c Secret && (hi <=? upto) end.

(** What is left of runs after public bytes were stored somewhere in them. *)
Fixpoint blur (rs : runs) : runs :=
  match rs with
  | [] => []
  | (upto, c) :: rest => (upto, if plain c then Public else Secret) :: blur rest
  end.

Fixpoint move (by_ : Z) (rs : runs) : runs :=
  match rs with
  | [] => []
  | (upto, c) :: rest =>
      (upto + by_,
       match c with Image shift => Image (shift - by_) | Word start v => Word (start + by_) v | _ => c end)
      :: move by_ rest
  end.

(** The end of the plain bytes that start at [lo], looking no further than [hi]. *)
Fixpoint plain_until (lo hi : Z) (rs : runs) : Z :=
  match rs with
  | [] => lo
  | (upto, c) :: rest =>
      if plain c then if hi <=? upto then hi else plain_until (Z.max lo upto) hi rest else lo
  end.

Definition known_byte (image : Z -> Z) (rs : runs) (i : Z) : option Z :=
  match skip i rs with
  | (_, Zeros) :: _ => Some 0
  | (_, Image shift) :: _ => Some (image (i + shift) mod 256)
  | (_, Word start v) :: _ =>
      match literal (number_of v) with Some x => Some (byte_of x (i - start)) | None => None end
  | _ => None
  end.

Fixpoint known_bytes (image : Z -> Z) (rs : runs) (i : Z) (n : nat) : option Z :=
  match n with
  | O => Some 0
  | S n =>
      match known_byte image rs i with
      | Some b => match known_bytes image rs (i + 1) n with Some x => Some (b + 256 * x) | None => None end
      | None => None
      end
  end.

Definition narrowed (k : knowledge) (size : Z) (v : value) : value :=
  if size =? 8 then v else truncated k (Z.to_N (8 * size)) v.

Definition any_of (size : Z) : number := if size =? 8 then Any else between 0 (256 ^ size - 1).

Definition secret_bytes (size : Z) : value := Value 0 (if size =? 8 then None else Some 0) (any_of size).

(** The [size] bytes at [lo], where the runs start, put together from pieces. *)
Definition assemble (image : Z -> Z) (rs : runs) (lo size : Z) : value :=
  let until := plain_until lo (lo + size) rs in
  if lo + size <=? until
  then Value 64 (Some 0)
         match known_bytes image rs lo (Z.to_nat size) with Some x => constant x | None => any_of size end
  else if lo <? until then Value (Z.to_N (8 * (until - lo))) (Some 0) (any_of size)
  else secret_bytes size.

(** Some [size] bytes from [lo] to [hi]. *)
Definition fetch (image : Z -> Z) (k : knowledge) (rs : runs) (lo hi size : Z) : value :=
  let rs := skip lo rs in
  if hi <=? lo + size
  then match rs with
       | (upto, Word start v) :: _ =>
           if (start =? lo) && (lo + size <=? upto) then narrowed k size v else assemble image rs lo size
       | _ => assemble image rs lo size
       end
  else if hi <=? plain_until lo hi rs then Value 64 (Some 0) (any_of size) else secret_bytes size.

(** Public data in bulk is not worth a run for each word. *)
Definition vague (size : Z) (n : number) : bool :=
  match n with
  | Form (Linear [] lo hi) => (lo <? hi) && ((size <? 4) || (2147483648 <=? hi - lo))
  | Form _ => false
  | _ => true
  end.

Definition content_of (start size : Z) (v : value) : content :=
  if N.eqb (public_bits v) 0 then Secret
  else if is_public v && no_origin v
       then if vague size (number_of v) then Public
            else match literal (number_of v) with
                 | Some x => if x =? 0 then Zeros else Word start v
                 | None => Word start v
                 end
       else Word start v.
