(** Division steps (Bernstein and Yang, "Fast constant-time gcd computation and modular
    inversion", 2019), with the half-delta start.

    A state is (d, f, g), with f odd and d = delta - 1/2. The iteration starts at d = 0. *)

From Coq Require Import ZArith Bool.
Local Open Scope Z_scope.

Definition divstep (state : Z * Z * Z) : Z * Z * Z :=
  let '(d, f, g) := state in
  if (0 <=? d) && Z.odd g then (- d, g, (g - f) / 2) else (d + 1, f, (g + (g mod 2) * f) / 2).

Fixpoint divsteps (n : nat) (state : Z * Z * Z) : Z * Z * Z :=
  match n with O => state | S n' => divstep (divsteps n' state) end.

(** The matrix ((u, v), (q, r)). *)
Record matrix := Matrix { entry_u : Z; entry_v : Z; entry_q : Z; entry_r : Z }.

Definition matrix_product (a b : matrix) : matrix :=
  Matrix (entry_u a * entry_u b + entry_v a * entry_q b) (entry_u a * entry_v b + entry_v a * entry_r b)
         (entry_q a * entry_u b + entry_r a * entry_q b) (entry_q a * entry_v b + entry_r a * entry_r b).

(** Twice the linear map that one step applies to (f, g). *)
Definition step_matrix (state : Z * Z * Z) : matrix :=
  let '(d, _, g) := state in
  if (0 <=? d) && Z.odd g then Matrix 0 2 (-1) 1 else Matrix 2 0 (g mod 2) 1.

(** 2^n times the linear map that n steps apply to (f, g). *)
Fixpoint transition (n : nat) (state : Z * Z * Z) : matrix :=
  match n with
  | O => Matrix 1 0 0 1
  | S n' => matrix_product (step_matrix (divsteps n' state)) (transition n' state)
  end.
