(** An accepted plan, with accepted kernels, computes its function. *)

From Coq Require Import ZArith Znumtheory List Bool Lia.
From Limbsmith Require Import Word.Program Meets.CheckProof Field.Representation Field.Operation.
From Limbsmith Require Import Drivers.Script Drivers.Pattern Drivers.PatternProof Drivers.Safegcd Drivers.Plan.
From Limbsmith Require Import Drivers.ScriptProof Drivers.PowerProof Drivers.BatchProof Drivers.SafegcdProof Drivers.HamburgProof.
Import ListNotations.
Local Open Scope Z_scope.

Lemma same_kernel_eq a b : same_kernel a b = true -> a = b.
Proof. destruct a as [[] | | | | | | | | | | | | | |], b as [[] | | | | | | | | | | | | | |]; (reflexivity || discriminate). Qed.

Lemma kernels_of_all d i : In i (invocations_of d) -> In (invoked i) (kernels_of d).
Proof.
  unfold kernels_of. induction (invocations_of d) as [| last calls IH] using rev_ind; [easy |].
  rewrite fold_left_app, in_app_iff. cbn [fold_left In]. unfold note_kernel at 1.
  destruct (existsb _ _) eqn:Hseen; intros [Hearlier%IH | [<- | []]]; auto using in_eq, in_cons.
  now apply existsb_exists in Hseen as (k & Hk & ->%same_kernel_eq).
Qed.

Lemma check_kernel_sound r how programs k cert :
  check_kernel r how k (programs k) cert = true -> works r how (fun k => run (programs k)) k.
Proof.
  unfold check_kernel, works. destruct (stages_of how k) as [[stages start] |]; intros Hcheck inputs; [| exact (meets_sound _ _ _ Hcheck inputs)].
  apply andb_prop in Hcheck as [_ Hperforms]. now apply performs_sound.
Qed.

Theorem plan_sound r how behaviour : check_plan r how = true -> prime (modulus r) ->
  (forall k, In k (kernels_of (script_of r how)) -> works r how behaviour k) -> script_meets r how behaviour.
Proof.
  intros [[Hr Hplan]%andb_prop _]%andb_prop Hprime Hworks.
  assert (Havailable : available r how behaviour (invocations_of (script_of r how))).
  { apply Forall_forall. intros i Hi. now apply Hworks, kernels_of_all. }
  destruct how as [slots chain | s | slots chain n c | slots chain | s runs].
  - now apply (fermat_sound _ _ _ Hr Hprime slots chain).
  - apply (bernstein_yang_sound r s behaviour Hr Hplan); [| exact Hprime]. intros k Hk. apply Hworks.
    pose proof (some_batches _ _ (batched _ _ (is_suitable r s Hplan))) as Hsome.
    unfold script_of, safegcd_script. destruct (batches s); [lia |]. cbn in Hk |- *. tauto.
  - now apply (tonelli_shanks_sound _ _ _ Hr Hprime slots chain n c).
  - now apply (euler_sound _ _ _ Hr Hprime slots chain).
  - apply andb_prop in Hplan as [Hs Hruns]. apply (hamburg_sound r s runs behaviour Hr Hs Hruns); [| exact Hprime]. intros k Hk. apply Hworks.
    pose proof (some_batches _ _ Hs) as Hsome. unfold script_of, jacobi_script. destruct (batches s); [lia |]. cbn in Hk |- *. tauto.
Qed.

Lemma pairwise_in {A B} (test : A -> B -> bool) x xs : forall ys, pairwise test xs ys = true -> In x xs -> exists y, test x y = true.
Proof.
  induction xs as [| first xs IH]; intros [| y ys]; try easy. intros [Hfirst Hrest]%andb_prop [<- | Hx]; [now exists y | now apply (IH ys)].
Qed.

Theorem check_driver_sound r how programs certificates : check_driver r how programs certificates = true -> prime (modulus r) ->
  script_meets r how (fun k => run (program_for programs k)).
Proof.
  intros [Hplan Hkernels]%andb_prop Hprime. apply (plan_sound _ _ _ Hplan Hprime).
  intros k [cert Hcheck]%(pairwise_in _ _ _ _ Hkernels). exact (check_kernel_sound _ _ _ _ _ Hcheck).
Qed.
