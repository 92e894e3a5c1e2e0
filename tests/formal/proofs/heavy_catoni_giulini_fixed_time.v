From Library Require Import Tactics.
From Statements Require Import heavy_catoni_giulini_fixed_time.

Lemma exp_chord y b : 0 < b -> 0 <= y <= b -> exp y <= 1 + y * / b * (-1 + exp b).
Proof.
  intros ? [? ?]. generalize (exp_above_tangent y 0) (exp_above_tangent y b). rewrite exp_0. intros.
  assert (cleared : b * exp y <= b + y * (exp b - 1)) by nra. scaled (/ b) cleared.
Qed.

(* There is equality at 0 and at 2, so interval arithmetic serves only between. *)
Lemma second_order x : x <= 2 -> exp x <= 1 + x + 1 / 2 * x ^ 2 * (-3 / 2 + 1 / 2 * exp 2).
Proof.
  intro. assert (exp 1 - 1 <= -3 / 2 + 1 / 2 * exp 2) by (apply Rminus_le; interval).
  assert (2 <= exp 1) by interval.
  destruct (Rle_dec x 0); [generalize (exp_quadratic_left x ltac:(lra)); nra | ].
  destruct (Rle_dec x 1); [ | destruct (Rle_dec x (19 / 10))].
  - anchored x 0 (fun x => 1 + x * (-3 / 2 + 1 / 2 * exp 2) - exp x).
    pose proof (exp_chord t 1 ltac:(lra) ltac:(lra)). apply Rmult_le_pos; nra.
  - assert (1 <= x <= 19 / 10) by lra. apply Rminus_le. interval with (i_bisect x, i_autodiff x).
  - anchored x 2 (fun x => 1 + x * (-3 / 2 + 1 / 2 * exp 2) - exp x).
    assert (19 / 10 <= t <= 2) by lra.
    assert (1 + t * (-3 / 2 + 1 / 2 * exp 2) - exp t <= 0) by interval. nra.
Qed.

Lemma cross_term x y b : x <= 2 -> 0 < b -> 0 <= y ->
  (1 + y * / b * (-1 + exp b)) * exp x <= y * / b * (-1 + exp b) * exp 2 + exp x.
Proof.
  intros. pose proof (exp_tangent b). scaled (y * / b * (-1 + exp b)) (exp_le x 2 ltac:(lra)).
Qed.

Theorem threshold__parabola : Statement.threshold__parabola.
Proof. inequality. Qed.

Theorem threshold_mgf__second_order : Statement.threshold_mgf__second_order.
Proof. start. now apply second_order. Qed.

Theorem threshold_mgf__first_order : Statement.threshold_mgf__first_order.
Proof.
  start. pose proof (exp_tangent b). cases.
  - pose proof (exp_le y 0 ltac:(lra)) as below. rewrite exp_0 in below.
    scaled_plus 1 below (/ b * (-1 + exp b) * - y).
  - from (exp_chord y b ltac:(lra) ltac:(lra)).
Qed.

Theorem threshold_mgf__product : Statement.threshold_mgf__product.
Proof. identity. Qed.

Theorem threshold_mgf__cross : Statement.threshold_mgf__cross.
Proof. start. now apply cross_term. Qed.

Theorem threshold_mgf__expansion : Statement.threshold_mgf__expansion.
Proof.
  start. rewrite exp_plus. pose proof (exp_pos x). pose proof (second_order x ltac:(lra)).
  pose proof (exp_chord y b ltac:(lra) ltac:(lra)).
  pose proof (cross_term x y b ltac:(lra) ltac:(lra) ltac:(lra)). nra.
Qed.

Theorem catoni_giulini_fixed_time__radius : Statement.catoni_giulini_fixed_time__radius.
Proof. identity. Qed.

Theorem catoni_giulini_fixed_time__tuned : Statement.catoni_giulini_fixed_time__tuned.
Proof. identity. Qed.

Theorem catoni_giulini_fixed_time__chebyshev_wins :
  Statement.catoni_giulini_fixed_time__chebyshev_wins.
Proof. numeric. Qed.

Theorem catoni_giulini_fixed_time__threshold_wins :
  Statement.catoni_giulini_fixed_time__threshold_wins.
Proof. numeric. Qed.

Theorem catoni_giulini_fixed_time__plain_average :
  Statement.catoni_giulini_fixed_time__plain_average.
Proof.
  unfold Statement.catoni_giulini_fixed_time__plain_average.
  conjuncts; try apply Rgt_not_eq; interval.
Qed.
