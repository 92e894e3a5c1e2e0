From Library Require Import Tactics.
From Statements Require Import sharper_comparison.

Lemma mixture_pos p a b : 0 <= p <= 1 -> 0 < p * exp a + (1 + -1 * p) * exp b.
Proof. generalize (exp_pos a) (exp_pos b). intros. destruct (Rle_dec (exp a) (exp b)); nra. Qed.

Theorem project_and_widen__chord : Statement.project_and_widen__chord.
Proof.
  start. pose proof (exp_above_tangent (h * u) h). pose proof (exp_above_tangent (h * u) (-1 * h)).
  nra.
Qed.

Theorem project_and_widen__curvature : Statement.project_and_widen__curvature.
Proof.
  start.
  gap (((p * exp h - (1 - p) * exp (-1 * h)) / (p * exp h + (1 - p) * exp (-1 * h))) ^ 2).
Qed.

Theorem project_and_widen__two_points : Statement.project_and_widen__two_points.
Proof.
  start.
  assert (total : forall x, 0 < p * exp x + (1 + -1 * p) * exp (-1 * x)) by (intro;
    now apply mixture_pos).
  pose (tilted x := (p * exp x - (1 + -1 * p) * exp (-1 * x))
    / (p * exp x + (1 + -1 * p) * exp (-1 * x))).
  pose (slope x := x + 2 * p - 1 - tilted x).
  pose (f x := 1 / 2 * x ^ 2 + x * (-1 + 2 * p) - ln (p * exp x + (1 + -1 * p) * exp (-1 * x))).
  assert (f 0 = 0) by (unfold f; evaluate).
  assert (slope 0 = 0) by (unfold slope, tilted; evaluate).
  enough (f 0 <= f h) by (unfold f in *; lra). apply (least_at f slope); intros x _.
  - specialize (total x). unfold f, slope, tilted. differentiate.
  - assert (bends : forall y, is_derive slope y (tilted y ^ 2)).
    { intro y. specialize (total y). unfold slope, tilted. differentiate. }
    destruct (MVT_gen slope 0 x (fun y => tilted y ^ 2)) as (c & _ & E); [easy | | ].
    + intros y _. apply continuity_pt_filterlim, (ex_derive_continuous slope). eexists. apply bends.
    + replace (slope x) with (tilted c ^ 2 * x) by lra. gap ((tilted c * x) ^ 2).
Qed.
