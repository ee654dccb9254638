(** The meaning of the arithmetic, shift and bit instructions, as in Intel's manual.

    Operands are read into [A] and [B], and results go to [R] and [H]. Where [n] appears, it is
    the value of the instruction's count or index: see [Step.control]. *)

From Coq Require Import ZArith List Bool.
From Limbsmith Require Import Word.Program.
From Limbsmith Require Import Machine.Map Machine.Instruction Machine.State Machine.Micro Machine.Operands.
Import ListNotations.
Local Open Scope Z_scope.

Local Notation A := (Temp ta).
Local Notation B := (Temp tb).
Local Notation C := (Temp tc).
Local Notation R := (Temp tlow).
Local Notation H := (Temp thigh).

(** A + B + carry, with every flag but CF. *)
Definition sum (w : Z) (carry : expression) : list micro :=
  Compute tlow thigh w Plus A B carry :: SetFlag OF (sum_overflows w A B R) :: result_flags w R.

Definition difference (w : Z) (borrow : expression) : list micro :=
  Compute tlow thigh w Minus A B borrow :: SetFlag OF (difference_overflows w A B R)
  :: result_flags w R.

Definition logical (f : bit_op) (w : Z) : list micro :=
  Assign tlow (logic f w A B) :: SetFlag CF zero :: SetFlag OF zero :: result_flags w R.

Definition carry_through (f : flag) (w : Z) : list micro :=
  [GetFlag tc f; Compute tlow thigh w Plus A B C; SetFlag f H].

(** On one register twice, these give the same result and flags whatever it holds. *)
Definition cancels (o : binary) : bool :=
  match o with SUB | SBB | CMP | XOR => true | _ => false end.

Definition binary_meaning (o : binary) (w : Z) (dst src : operand) : list micro :=
  (if cancels o && same_register dst src
   then [Assign ta zero; Assign tb zero] else [read w ta dst; read w tb src]) ++
  match o with
  | ADD => sum w zero ++ [SetFlag CF H; write w dst R]
  | ADC => GetFlag tc CF :: sum w C ++ [SetFlag CF H; write w dst R]
  | SUB => difference w zero ++ [SetFlag CF H; write w dst R]
  | SBB => GetFlag tc CF :: difference w C ++ [SetFlag CF H; write w dst R]
  | CMP => difference w zero ++ [SetFlag CF H]
  | AND => logical And w ++ [write w dst R]
  | OR => logical Or w ++ [write w dst R]
  | XOR => logical Xor w ++ [write w dst R]
  | TEST => logical And w
  | ADCX => carry_through CF w ++ [write w dst R]
  | ADOX => carry_through OF w ++ [write w dst R]
  end.

Definition unary_meaning (o : unary) (w : Z) (dst : operand) : list micro :=
  match o with
  | NEG => Assign ta zero :: read w tb dst :: difference w zero ++ [SetFlag CF H; write w dst R]
  | NOT => [read w ta dst; write w dst (complement w A)]
  | INC => read w ta dst :: Assign tb one :: sum w zero ++ [write w dst R]
  | DEC => read w ta dst :: Assign tb one :: difference w zero ++ [write w dst R]
  end.

Definition andn_meaning (w : Z) (dst a b : operand) : list micro :=
  [read w ta a; Assign ta (complement w A); read w tb b] ++ logical And w
  ++ [Undefine PF; write w dst R].

Definition product_flags (overflows : expression) : list micro :=
  [SetFlag CF overflows; SetFlag OF overflows; Undefine ZF; Undefine SF; Undefine PF].

Definition signed_product_overflows (w : Z) (high : expression) : expression :=
  non_zero w (logic Xor w high (sar w (w - 1) R)).

(** The one-operand forms, whose product goes to rdx:rax, or to ax. *)
Definition widening_meaning (is_signed : bool) (w : Z) (src : operand) : list micro :=
  [read w tb src; Compute tlow thigh w (if is_signed then TimesSigned else Times) (Reg rax) B zero]
  ++ product_flags (if is_signed then signed_product_overflows w H else non_zero w H)
  ++ if w =? 8 then [write 16 (Gpr rax) (join 16 8 R H)]
     else [write w (Gpr rax) R; write w (Gpr rdx) H].

(** The low half of a product is the same with and without signs. *)
Definition imul_meaning (w : Z) (dst a b : operand) : list micro :=
  [read w ta a; read w tb b; Assign tlow (First w Times A B zero); write w dst R]
  ++ product_flags (signed_product_overflows w (Second w TimesSigned A B zero)).

Definition mulx_meaning (w : Z) (high low src : operand) : list micro :=
  [read w tb src; Compute tlow thigh w Times (Reg rdx) B zero; write w low R; write w high H].

Definition masked_count (w n : Z) : Z := n mod (if w =? 64 then 64 else 32).

(** Rotations through the carry [C] are by one. *)
Definition shifted (o : shift) (w n : Z) : expression :=
  match o with
  | SHL => shl w n A
  | SHR => shr w n A
  | SAR => sar w n A
  | ROL => funnel w (w - n mod w) A A
  | ROR => funnel w (n mod w) A A
  | RCL => join w 1 C A
  | RCR => funnel w 1 C A
  end.

(** OF is defined only after a shift by one, and then says whether the sign changed. *)
Definition shift_flags (w n : Z) (carry : expression) : list micro :=
  [SetFlag CF carry; if n =? 1 then SetFlag OF (logic Xor 1 (sign w A) (sign w R)) else Undefine OF].

(** A count of zero leaves the flags alone, but still writes the destination. *)
Definition counted (w n : Z) (dst : operand) (body : list micro) : list micro :=
  read w ta dst :: if n =? 0 then [write w dst A] else body ++ [write w dst R].

(** The flags of a shift, whose count may exceed the size of an 8-bit or 16-bit operand. *)
Definition shifted_out (w n : Z) (last : expression) : list micro :=
  result_flags w R ++ if n <? w then shift_flags w n last else [Undefine CF; Undefine OF].

Definition shift_meaning (o : shift) (w : Z) (dst : operand) (count : Z) : list micro :=
  let n := masked_count w count in
  let result := Assign tlow (shifted o w n) in
  let by_one carry := if n =? 1 then GetFlag tc CF :: result :: shift_flags w n carry else [Fault] in
  counted w n dst
    match o with
    | SHL => result :: shifted_out w n (bit (w - n) A)
    | SHR | SAR => result :: shifted_out w n (bit (n - 1) A)
    | ROL => result :: shift_flags w n (bit 0 R)
    | ROR => result :: shift_flags w n (sign w R)
    | RCL => by_one (sign w A)
    | RCR => by_one (bit 0 A)
    end.

Definition shiftx_meaning (o : shift) (w : Z) (dst src : operand) (count : Z) : list micro :=
  [read w ta src; write w dst (shifted o w (masked_count w count))].

Definition shld_meaning (w : Z) (dst src : operand) (count : Z) : list micro :=
  let n := masked_count w count in
  if n <? w
  then counted w n dst (read w tb src :: Assign tlow (funnel w (w - n) A B) :: shifted_out w n (bit (w - n) A))
  else [Fault].

Definition shrd_meaning (w : Z) (dst src : operand) (count : Z) : list micro :=
  let n := masked_count w count in
  if n <? w
  then counted w n dst (read w tb src :: Assign tlow (funnel w n B A) :: shifted_out w n (bit (n - 1) A))
  else [Fault].

Definition bzhi_meaning (w : Z) (dst src : operand) (n : Z) : list micro :=
  [read w ta src; Assign tlow (low_bits (Z.min n w) A); write w dst R;
   SetFlag CF (if n <? w then zero else one); SetFlag OF zero;
   SetFlag ZF (is_zero w R); SetFlag SF (sign w R); Undefine PF].

Definition bextr_meaning (w : Z) (dst src : operand) (n : Z) : list micro :=
  [read w ta src; Assign tlow (low_bits (Z.min (n / 256) w) (shr w (n mod 256) A)); write w dst R;
   SetFlag CF zero; SetFlag OF zero; SetFlag ZF (is_zero w R); Undefine SF; Undefine PF].

(** With a register as its index, a memory operand is a bit string of any length. *)
Definition bit_test_meaning (o : bit_test) (w : Z) (dst index : operand) (n : Z) : list micro :=
  let mask := 2 ^ (n mod w) in
  match dst, index with
  | Memory _, Gpr _ => [Fault]
  | _, _ =>
      [read w ta dst; SetFlag CF (bit (n mod w) A); Undefine OF; Undefine SF; Undefine PF] ++
      match o with
      | BT => []
      | BTS => [write w dst (logic Or w A (Lit mask))]
      | BTR => [write w dst (logic And w A (Lit (2 ^ w - 1 - mask)))]
      | BTC => [write w dst (logic Xor w A (Lit mask))]
      end
  end.

(** Moves the bytes of [A] one at a time, lowest first, to the bottom of [R]. *)
Definition reverse_bytes (w : Z) : list micro :=
  Assign tlow zero ::
  flat_map (fun _ => [Compute tb ta w (SplitAt 8) A zero zero; Assign tlow (join w 8 B R)])
           (up_to (w / 8)).
