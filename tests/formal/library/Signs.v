(* [sign] proves 0 < e, 0 <= e or e <> 0 from the shape of e and the hypotheses. *)
From Coq Require Export Lra Lia.
From Library Require Export Definitions.

Lemma cosh_pos x : 0 < cosh x.
Proof. unfold cosh. generalize (exp_pos x) (exp_pos (- x)). lra. Qed.

Lemma PI_pos : 0 < PI.
Proof. exact PI_RGT_0. Qed.

Lemma Rpower_pos x y : 0 < Rpower x y.
Proof. apply exp_pos. Qed.

Lemma ln_pos x : 1 < x -> 0 < ln x.
Proof. intro. rewrite <- ln_1. apply ln_increasing; lra. Qed.

Lemma ln_nonneg x : 1 <= x -> 0 <= ln x.
Proof. intro. rewrite <- ln_1. apply ln_le; lra. Qed.

Lemma fourth_nonneg x : 0 <= x ^ 4.
Proof. replace (x ^ 4) with ((x ^ 2) ^ 2) by ring. apply pow2_ge_0. Qed.

Lemma one_lt_plus x : 0 < x -> 1 < 1 + x.
Proof. lra. Qed.

Lemma one_le_plus x : 0 <= x -> 1 <= 1 + x.
Proof. lra. Qed.

(* Later files add the signs of their functions. *)
Create HintDb signs.
#[export] Hint Resolve exp_pos cosh_pos Rpower_pos PI_pos INR_fact_lt_0 : signs.

Ltac positive :=
  first
    [ assumption
    | lazymatch goal with
      | |- 0 < _ * _ => apply Rmult_lt_0_compat; positive
      | |- 0 < _ / _ => apply Rdiv_lt_0_compat; positive
      | |- 0 < / _ => apply Rinv_0_lt_compat; positive
      | |- 0 < _ ^ _ => apply pow_lt; positive
      | |- 0 < sqrt _ => apply sqrt_lt_R0; first [positive | nra]
      | |- 0 < ln _ => apply ln_pos; first [lra | apply one_lt_plus; positive | nra]
      | |- 0 < _ + _ =>
          first [ lra
                | apply Rplus_lt_le_0_compat; [positive | nonnegative]
                | apply Rplus_le_lt_0_compat; [nonnegative | positive] ]
      | |- 0 < IZR _ => apply IZR_lt; reflexivity
      | |- _ => solve [auto with signs nocore]
      end
    | lra ]
with nonnegative :=
  first
    [ assumption
    | lazymatch goal with
      | |- 0 <= ?x * ?x => apply Rle_0_sqr
      | |- 0 <= _ * _ => apply Rmult_le_pos; nonnegative
      | |- 0 <= _ / _ => apply Rdiv_le_0_compat; [nonnegative | positive]
      | |- 0 <= _ ^ 2 => apply pow2_ge_0
      | |- 0 <= _ ^ 4 => apply fourth_nonneg
      | |- 0 <= _ ^ _ => apply pow_le; nonnegative
      | |- 0 <= sqrt _ => apply sqrt_pos
      | |- 0 <= INR _ => apply pos_INR
      | |- 0 <= Rabs _ => apply Rabs_pos
      | |- 0 <= ln _ => apply ln_nonneg; first [lra | apply one_le_plus; nonnegative | nra]
      | |- 0 <= _ + _ => first [lra | apply Rplus_le_le_0_compat; nonnegative]
      | |- _ => apply Rlt_le; positive
      end
    | lra ].

Ltac nonzero :=
  first
    [ assumption
    | apply Rgt_not_eq, Rlt_gt; positive
    | lazymatch goal with
      | |- _ * _ <> 0 => apply Rmult_integral_contrapositive_currified; nonzero
      | |- _ ^ _ <> 0 => apply pow_nonzero; nonzero
      | |- / _ <> 0 => apply Rinv_neq_0_compat; nonzero
      end
    | lra ].

Ltac plain_sign :=
  lazymatch goal with
  | |- True => exact I
  | |- 0 < _ => positive
  | |- 0 <= _ => nonnegative
  | |- _ <> 0 => nonzero
  | |- _ => lra
  end.

(* Squares about small integers, with which a positive quadratic is a linear consequence. *)
Ltac quadratic :=
  match goal with
  | |- context [?x] =>
      is_var x;
      generalize (pow2_ge_0 (x - 2)) (pow2_ge_0 (x - 1)) (pow2_ge_0 (x + 1)) (pow2_ge_0 (x + 2));
      lra
  end.

(* Products of hypotheses, for what the shape alone does not show. *)
Ltac products :=
  lazymatch goal with
  | |- _ <> 0 => first [apply Rgt_not_eq; first [nra | quadratic] | apply Rlt_not_eq; nra]
  | |- _ => first [nra | quadratic]
  end.

Ltac conjuncts := repeat match goal with |- _ /\ _ => split end.

Ltac sign := solve [conjuncts; first [plain_sign | products]].

(* The same, for the conditions that [field] leaves. *)
Ltac algebra := solve [ring | field; sign].
