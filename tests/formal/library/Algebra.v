(* Identities and inequalities between rational functions of roots, logarithms and exponentials.
   Nothing here depends on the order of the terms. *)
From Library Require Export Calculus.

(* The definitions that tactics may unfold. *)
Create HintDb notions.

(* Call [relate a b] on each argument b of f in the goal and the earlier ones a, until it works. *)
Ltac relate_arguments f relate :=
  let rec any seen b :=
    lazymatch seen with (?a, ?others) => first [relate a b | any others b] end in
  let rec visit seen :=
    match goal with
    | |- context [f ?b] =>
        lazymatch seen with context [(b, _)] => fail | _ => idtac end;
        first [any seen b; visit seen | visit (b, seen)]
    | _ => idtac
    end in
  visit tt.

(* Make equal arguments of f look the same. *)
Ltac merge_under f :=
  relate_arguments f ltac:(fun a b => replace (f b) with (f a) by (apply f_equal; algebra)).

Ltac merge_opposite_exps :=
  relate_arguments exp ltac:(fun a b =>
    replace (exp b) with (/ exp a) by (rewrite <- exp_Ropp; apply f_equal; algebra)).

Ltac merge :=
  merge_under sqrt; merge_under ln; merge_under exp; merge_under cosh; merge_under sinh;
  merge_under erf.

Lemma sqrt_pow_step x n : 0 <= x -> sqrt x ^ S (S n) = x * sqrt x ^ n.
Proof. intro. simpl. now rewrite <- Rmult_assoc, sqrt_sqrt. Qed.

Ltac split_roots :=
  repeat match goal with
  | |- context [sqrt (?a * ?b)] => rewrite (sqrt_mult a b) by plain_sign
  | |- context [sqrt (/ ?a)] => rewrite (sqrt_inv a)
  | |- context [sqrt (?a ^ 2)] => rewrite (sqrt_pow2 a) by plain_sign
  | |- context [sqrt 1] => rewrite sqrt_1
  end.

Ltac split_logs :=
  repeat match goal with
  | |- context [ln (exp ?a)] => rewrite (ln_exp a)
  | |- context [ln (?a * ?b)] => rewrite (ln_mult a b) by plain_sign
  | |- context [ln (?a / ?b)] => rewrite (ln_div a b) by plain_sign
  | |- context [ln (/ ?a)] => rewrite (ln_Rinv a) by plain_sign
  | |- context [ln (?a ^ ?n)] => rewrite (ln_pow a n) by plain_sign; simpl INR
  | |- context [ln 1] => rewrite ln_1
  end.

Ltac split_exps :=
  repeat match goal with
  | |- context [exp (?a + ?b)] => rewrite (exp_plus a b)
  | |- context [exp (?a - ?b)] => change (a - b) with (a + - b)
  | |- context [exp (- ?a)] => rewrite (exp_Ropp a)
  | |- context [exp (-1 * ?a)] => replace (-1 * a) with (- a) by ring
  | |- context [exp (ln ?a)] => rewrite (exp_ln a) by plain_sign
  | |- context [exp 0] => rewrite exp_0
  end.

(* Clear the denominators and replace each root's square, until nothing is left. *)
Ltac with_roots :=
  first
    [ algebra
    | apply Rminus_diag_uniq; field_simplify_eq; [ | sign ..];
      progress repeat match goal with
      | |- context [sqrt ?x ^ S (S ?n)] => rewrite (sqrt_pow_step x n) by sign
      end;
      with_roots ].

(* Rewrite f of something as f of [a], wherever the two are equal. *)
Ltac write f a :=
  repeat match goal with
  | |- context [f ?b] =>
      tryif constr_eq a b then fail else replace (f b) with (f a) by (apply f_equal; with_roots)
  end.

Ltac equal :=
  in_R;
  first
    [ algebra
    | split_roots; merge; with_roots
    | unfold tanh, cosh, sinh; split_roots; split_logs; merge; split_exps; merge;
      merge_opposite_exps; with_roots ].

(* The same, at a point where the arguments of exp and ln may be 0 and 1. *)
Ltac evaluate :=
  autounfold with notions; write exp 0; rewrite ?exp_0; write ln 1; rewrite ?ln_1; equal.

(* For two sides that are not negative, and whose roots differ by factors. *)
Ltac equal_squares := apply Rsqr_inj; [sign | sign | unfold Rsqr; equal].

Lemma ln_sqrt x : 0 < x -> ln (sqrt x) = ln x / 2.
Proof. intro. rewrite <- (sqrt_sqrt x) at 2 by lra. rewrite ln_mult by sign. lra. Qed.

(* For two products of positive factors with real exponents. *)
Ltac equal_logs :=
  apply ln_inv; [sign | sign | ]; unfold Rpower;
  repeat progress (split_logs; rewrite ?ln_sqrt by sign); equal.

Lemma gap_le a b e : b - a = e -> 0 <= e -> a <= b.
Proof. lra. Qed.

Lemma gap_lt a b e : b - a = e -> 0 < e -> a < b.
Proof. lra. Qed.

(* The right side exceeds the left by e, whose sign is left to prove unless it is plain. *)
Ltac gap e := first [apply (gap_le _ _ e) | apply (gap_lt _ _ e)]; [equal | try plain_sign].

Lemma is_square x : 0 <= x -> exists s, 0 <= s /\ (0 < x -> 0 < s) /\ sqrt x = s /\ x = s ^ 2.
Proof. intro. exists (sqrt x). rewrite pow2_sqrt by lra. intuition sign. Qed.

Lemma root_above c s : 0 <= s -> c * c <= s ^ 2 -> c <= s.
Proof. nra. Qed.

(* A variable under a root becomes a square. *)
Ltac name_roots :=
  repeat match goal with
  | |- context [sqrt ?x] =>
      is_var x;
      let s := fresh "root_" x in let strict := fresh in let E := fresh in let F := fresh in
      destruct (is_square x ltac:(plain_sign)) as (s & ? & strict & E & F);
      first [specialize (strict ltac:(plain_sign)) | clear strict];
      rewrite E in *; clear E; subst x;
      try assert (1 <= s) by (apply root_above; lra)
  end.

Lemma from_below l x : l <= x -> exists q, 0 <= q /\ (l < x -> 0 < q) /\ x = l + q.
Proof. exists (x - l). lra. Qed.

Lemma from_above h x : x <= h -> exists q, 0 <= q /\ (x < h -> 0 < q) /\ x = h - q.
Proof. exists (h - x). lra. Qed.

Lemma from_between l h x :
  l <= x -> x < h -> exists q, 0 <= q /\ (l < x -> 0 < q) /\ x = (l + h * q) / (1 + q).
Proof.
  intros. exists ((x - l) / (h - x)). split; [sign | split; [intro; sign | ]]. field. lra.
Qed.

Ltac replace_by fact x :=
  let strict := fresh in
  destruct fact as (? & ? & strict & ?);
  first [specialize (strict ltac:(assumption)) | clear strict]; subst x.

Ltac with_lower_bound x continue :=
  match goal with
  | _ : ?l < x |- _ => lazymatch l with 0 => fail | _ => continue l end
  | _ : ?l <= x |- _ => lazymatch l with 0 => fail | _ => continue l end
  | _ : 0 <= x |- _ => continue 0
  | _ : 0 < x |- _ => continue 0
  end.

(* Change variables until each ranges over a half-line from 0. *)
Ltac to_half_lines :=
  repeat match goal with
  | H : ?x <= _ |- context [?x] => is_var x; destruct H as [H | H]; [ | subst x]
  | H : ?x < ?h |- context [?x] =>
      is_var x;
      first [ with_lower_bound x ltac:(fun l => replace_by (from_between l h x ltac:(lra) H) x)
            | replace_by (from_above h x ltac:(lra)) x ]
  | |- context [?x] =>
      is_var x;
      with_lower_bound x ltac:(fun l =>
        lazymatch l with 0 => fail | _ => replace_by (from_below l x ltac:(lra)) x end)
  end.

Ltac expanded_sign := first [plain_sign | apply Rgt_not_eq, Rlt_gt; ring_simplify; positive].

(* Write the difference as one fraction, and leave the sign of its numerator. *)
Ltac numerator :=
  first [eapply gap_le | eapply gap_lt]; [reflexivity | ];
  match goal with |- _ _ ?e => field_simplify e end;
  [ try first [ apply Rdiv_le_0_compat; [ | positive] | apply Rdiv_lt_0_compat; [ | positive] ]
  | conjuncts; first [expanded_sign | products] .. ].

(* On half-lines, a fraction with no negative coefficient is not negative. *)
Ltac coefficients := to_half_lines; first [lra | numerator; plain_sign].

Ltac compare :=
  solve [ plain_sign | lra
        | split_roots; merge; name_roots; first [coefficients | nra | numerator; nra] ].

(* A known inequality gives the goal, once equal arguments look the same. *)
Ltac from fact := generalize fact; autounfold with notions; merge; first [lra | nra].

(* The goal's gap is k times that of a known inequality, plus e. *)
Ltac scaled_plus k fact e :=
  let known := fresh in
  pose proof fact as known; autounfold with notions in known;
  lazymatch type of known with _ ?a ?b => gap (k * (b - a) + e) end.

Ltac scaled k fact := scaled_plus k fact 0.
