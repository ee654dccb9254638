(** The premises of [check_leaks_sound] can be met, and its conclusion can fail. *)

From Coq Require Import ZArith List Lia.
From Limbsmith Require Import Word.Table Word.TableProof Machine.Map.
From Limbsmith Require Import Leak.LeakLanguage Leak.LeakLinear Leak.LeakValue Leak.LeakTransfer Leak.LeakCheck.
From Limbsmith Require Import Leak.LeakMeaning Leak.LeakValueProof Leak.LeakTransferProof Leak.LeakCheckProof.
Import ListNotations.
Local Open Scope Z_scope.

Definition pointer : N := 0.
Definition count : N := 1.
Definition secret : N := 2.

(** Fills a buffer of any length with a secret byte, for as long as [tested] is not 0. *)
Definition filler (tested : N) : subject :=
  Subject
    (fun pc =>
       if pc =? 0 then Some (Instruction [] (Branch (Var tested) 1 2))
       else if pc =? 1
       then Some (Instruction [Store 1 (Var pointer) (Var secret);
                               Assign pointer (Binary Add (Var pointer) (Lit 1));
                               Assign count (Binary Sub (Var count) (Lit 1))] (Goto 0))
       else Some (Instruction [] Stop))
    (fun _ => 0) [Block ([], 4096) ([], 0) 1].

Definition entry : fact :=
  Fact 0 (Knowledge empty_table [])
    (insert (insert empty_table pointer (Value 64 (Some 1) Any)) count (Value 64 None Any)) empty_table.

Definition again : route := Arrive 0 empty_table.
Definition loop : list node := [Node 0 entry (Fork (Steps 1 again) Finish)].

Example accepted : check_leaks (filler count) 0 entry again loop = true.
Proof. now vm_compute. Qed.

Definition two_bytes : layout := Layout (fun _ => 4096) (fun _ => 2).

Definition start (x : Z) : machine :=
  Machine (fun v => if N.eqb v count then Datum 2 0 else if N.eqb v pointer then Datum 4096 1 else Datum x 0)
    (fun _ => Datum x 0).

Lemma only_block tested i b : item (blocks (filler tested)) i = Some b -> i = 0%N /\ b = Block ([], 4096) ([], 0) 1.
Proof. unfold item. destruct (N.to_nat i) as [|[|]] eqn:Hi; try discriminate. intros [= <-]. split; [lia|easy]. Qed.

Example is_laid_out tested : laid_out (filler tested) two_bytes.
Proof. intros i b [-> _]%only_block. repeat split; [easy|]. now intros j c [-> _]%only_block. Qed.

Example is_described tested x y : describes (filler tested) two_bytes entry (start x) (start y).
Proof.
  exists (fun _ => 0). intros sigma _. split.
  - split; [|constructor]. intros s lo hi. cbn [entry known ranges]. now rewrite lookup_empty.
  - now intros i b [_ ->]%only_block.
  - intros v. cbn [entry values]. rewrite !variable_insert.
    destruct (N.eqb_spec v count) as [->|_]; [now repeat split|].
    destruct (N.eqb_spec v pointer) as [->|_]; [repeat split; now try intros o [= <-]|].
    unfold variable. rewrite lookup_empty. apply twins_unknown; apply word_compute.
  - now intros i b [-> _]%only_block.
Qed.

Example stays_inside f : stays_in_tagged_blocks (filler count) two_bytes f 10 0 (start 7).
Proof.
  unfold stays_in_tagged_blocks.
  replace (history _ _ _ _ _ _ _) with [(Datum 4096 1, 1); (Datum 4097 1, 1)] by now vm_compute.
  repeat constructor; easy.
Qed.

Example same_trace f : trace f (code (filler count)) 10 0 (start 7) = trace f (code (filler count)) 10 0 (start 0).
Proof.
  apply (check_leaks_sound _ _ _ _ _ accepted two_bytes f 10%nat (start 7) (start 0)
           (is_laid_out count) (is_described count 7 0) (stays_inside f)).
  vm_compute. reflexivity.
Qed.

(** With the secret as the loop's test, the traces differ and the checker refuses. *)
Example leaks f : trace f (code (filler secret)) 1 0 (start 7) <> trace f (code (filler secret)) 1 0 (start 0).
Proof. now vm_compute. Qed.

Example refused : check_leaks (filler secret) 0 entry again loop = false.
Proof. now vm_compute. Qed.
