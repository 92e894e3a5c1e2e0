(* Inequalities from the sign of a derivative, and the tangents of exp and ln. *)
From Library Require Export Signs.

(* Coquelicot states equalities at its own name for R, which [ring] does not know. *)
Ltac in_R := try match goal with |- @eq _ ?a ?b => change (@eq R a b) end.

Ltac differentiate := auto_derive; [sign | in_R; algebra].

Lemma mean_value (f slope : R -> R) a b :
  a < b -> (forall x, a <= x <= b -> is_derive f x (slope x)) ->
  exists c, a < c < b /\ f b - f a = slope c * (b - a).
Proof.
  intros Hab Hf. destruct (MVT_cor2 f slope a b Hab) as [c Hc].
  - intros. apply is_derive_Reals. auto.
  - exists c. tauto.
Qed.

(* f is least at a, if it falls towards a and rises away from it. *)
Lemma least_at (f slope : R -> R) a b :
  (forall x, a <= x <= b \/ b <= x <= a -> is_derive f x (slope x)) ->
  (forall x, a < x < b \/ b < x < a -> 0 <= slope x * (x - a)) -> f a <= f b.
Proof.
  intros Hf Hs. destruct (Rtotal_order a b) as [H | [-> | H]]; [ | lra | ].
  - destruct (mean_value f slope a b H) as (c & Hc & E); [auto | ].
    specialize (Hs c (or_introl Hc)). assert (0 <= slope c) by nra. nra.
  - destruct (mean_value f slope b a H) as (c & Hc & E); [auto | ].
    specialize (Hs c (or_intror Hc)). assert (slope c <= 0) by nra. nra.
Qed.

Lemma exp_tangent x : 1 + x <= exp x.
Proof. apply exp_ineq1_le. Qed.

Lemma ln_tangent x : 0 < x -> ln x <= x - 1.
Proof. intro H. generalize (exp_tangent (ln x)). rewrite exp_ln; lra. Qed.

Lemma ln_above x : 0 < x -> 1 - / x <= ln x.
Proof. intro H. generalize (ln_tangent (/ x) ltac:(sign)). rewrite ln_Rinv; lra. Qed.

Lemma exp_le x y : x <= y -> exp x <= exp y.
Proof. intros [H | ->]; [left; apply exp_increasing, H | lra]. Qed.

Lemma exp_le_ln x y : 0 < y -> x <= ln y -> exp x <= y.
Proof. intros Hy H. rewrite <- (exp_ln y Hy). apply exp_le, H. Qed.
