(** Symbolic memory: for each byte of each block, which byte of which value it holds.

    A load gathers runs of consecutive bytes of one value, so a word that is read as it was
    written comes back unchanged, even if it is a pointer or a saved register. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Table Machine.Map Machine.Micro Machine.Call Lift.Value Lift.Operate.
Import ListNotations.
Local Open Scope Z_scope.

Record cell := Cell { cell_value : value; cell_byte : Z }.

Definition heap := table (table cell).

Definition block_cells (h : heap) (b : block) : table cell :=
  match lookup h (block_key b) with Some cells => cells | None => empty_table end.

Definition cell_of (v : value) (i : Z) : cell :=
  match v with
  | Prefix k low (Unknown why origin) => Cell (if 8 * (i + 1) <=? k then low else Unknown why origin) i
  | _ => Cell v i
  end.

(** Notes that [size] bytes of a block hold [v]. *)
Definition note (h : heap) (b : block) (offset size : Z) (v : value) : heap :=
  insert h (block_key b) (fill (block_cells h b) offset (map (fun i => cell_of v i) (up_to size))).

Definition partners (pairs : list (N * N)) (b : block) : list block :=
  match b with
  | Argument i =>
      flat_map (fun p => (if N.eqb (fst p) i then [Argument (snd p)] else [])
                         ++ (if N.eqb (snd p) i then [Argument (fst p)] else [])) pairs
  | _ => []
  end.

(** Pairs of arguments that are the same pointer, and pairs that may be. All others are apart. *)
Record aliasing := Aliasing { equal_pairs : list (N * N); possible_pairs : list (N * N) }.

Definition note_all (h : heap) (blocks : list block) (offset size : Z) (v : value) : heap :=
  fold_left (fun h b => note h b offset size v) blocks h.

(** A store is seen through equal pointers, and spoils what was known through possibly equal ones. *)
Definition store_value (al : aliasing) (h : heap) (b : block) (offset size : Z) (v : value) (here : Z) : heap :=
  note_all (note_all h (partners (possible_pairs al) b) offset size (Unknown OverwrittenInPlace here))
           (b :: partners (equal_pairs al) b) offset size v.

(** [size] bytes of a value, from the byte that the cell names. *)
Definition slice (c : cell) (size : Z) (b : builder) : value * builder :=
  if cell_byte c =? 0 then narrow (8 * size) (cell_value c) b
  else if (0 <? cell_byte c) && (cell_byte c + size <=? 8) then
    let (r, b) := operate 64 (SplitAt (8 * cell_byte c)) (cell_value c) (constant 0) (constant 0) b in
    narrow (8 * size) (snd r) b
  else (spoiled (cell_value c) (current b), b).

Definition concatenate (k : Z) (low high : value) (b : builder) : value * builder :=
  let (r, b) := operate 64 (JoinAt k) low high (constant 0) b in
  (match fst r with Unknown _ _ => prefix k low (fst r) | v => v end, b).

(** The word made of [size] bytes from [first], and then the other cells. *)
Fixpoint gather (first : cell) (size : Z) (others : list cell) (b : builder) : value * builder :=
  match others with
  | [] => slice first size b
  | c :: rest =>
      if (cell_byte c =? cell_byte first + size) && same (cell_value first) (cell_value c)
      then gather first (size + 1) rest b
      else let (low, b) := slice first size b in
           let (high, b) := gather c 1 rest b in
           concatenate (8 * size) low high b
  end.

Definition cell_at (cells : table cell) (offset here : Z) : cell :=
  match find_at cells offset with Some c => c | None => Cell (Unknown UnsetMemory here) 0 end.

Definition load_value (h : heap) (bl : block) (offset size : Z) (b : builder) : value * builder :=
  let cells := block_cells h bl in
  match map (fun i => cell_at cells (offset + i) (current b)) (up_to size) with
  | first :: others => if size <=? 8 then gather first 1 others b else (Unknown IllFormed (current b), b)
  | [] => (Unknown IllFormed (current b), b)
  end.
