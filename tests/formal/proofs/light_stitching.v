From Library Require Import Tactics.
From Statements Require Import light_stitching.

Lemma share_cost a m :
  0 <= a <= m -> ln (1 / 6 * PI ^ 2 * (1 + a) ^ 2) <= ln (1 / 6 * PI ^ 2 * (1 + m) ^ 2).
Proof. intros [? ?]. apply ln_le; [sign | ]. apply Rmult_le_compat_l; [sign | nra]. Qed.

Lemma loss_small : 0 < 1 / 2 * Rpower 2 (1 / 4) + 1 / 4 * Rpower 2 (3 / 4) <= 10151 / 10000.
Proof. split; interval. Qed.

Lemma root_two : 14142 / 10000 <= sqrt 2 <= 14143 / 10000.
Proof. interval. Qed.

Theorem stitching__share : Statement.stitching__share.
Proof. identity. Qed.

Theorem stitching__level : Statement.stitching__level.
Proof.
  start. assert (49 / 100 < ln (1 / 6 * PI ^ 2 * (1 + 0) ^ 2)) by interval.
  from (share_cost 0 m ltac:(lra)).
Qed.

Theorem stitching__later_level : Statement.stitching__later_level.
Proof.
  start. assert (1 < ln (1 / 6 * PI ^ 2 * (1 + 1) ^ 2)) by interval.
  from (share_cost 1 m ltac:(lra)).
Qed.

Theorem stitching__smooth_level : Statement.stitching__smooth_level.
Proof. start. from (share_cost m y ltac:(lra)). Qed.

Theorem stitching__loss : Statement.stitching__loss.
Proof.
  start. assert (0 < Rpower 2 (1 / 4)) by sign.
  assert (E : Rpower 2 (3 / 4) = 2 / Rpower 2 (1 / 4)) by equal_logs. rewrite E in *.
  set (r := Rpower 2 (1 / 4)) in *. assert (0 < / r) by sign.
  gap ((r - x) * (x - / r) / (2 * x)).
Qed.

Theorem stitching__loss_value : Statement.stitching__loss_value.
Proof. numeric. Qed.

Theorem proposition_4__admissible : Statement.proposition_4__admissible.
Proof. inequality. Qed.

Theorem proposition_4__split : Statement.proposition_4__split.
Proof.
  start. set (s := x * sqrt 2 * sqrt K_m * / sigma * / sqrt t). assert (0 < s) by (unfold s; sign).
  replace (1 + -1 * c * (s * / (1 + c * s))) with (/ (1 + c * s)) by algebra.
  rewrite Rinv_inv. unfold s. equal.
Qed.

Theorem proposition_4__radius : Statement.proposition_4__radius.
Proof. identity. Qed.

Theorem proposition_4__inverse : Statement.proposition_4__inverse.
Proof. identity. Qed.

Theorem proposition_4__cost : Statement.proposition_4__cost.
Proof. inequality. Qed.

Theorem proposition_4__rate : Statement.proposition_4__rate.
Proof.
  start. pose proof loss_small. set (k := 1 / 2 * Rpower _ _ + _) in *.
  assert (0 <= sqrt 255 <= 16) by interval. assert (k * sqrt 255 <= 1625 / 100) by nra.
  gap (sqrt d * (153 / 20 * (/ sqrt l * sqrt t - c) * l / t
    + (107 / 20 - 3 / 10 * (k * sqrt 255)) * sqrt l / sqrt t)).
Qed.

Theorem proposition_4__no_constant : Statement.proposition_4__no_constant.
Proof.
  assert (0 < ln (1 / 6 * PI ^ 2) < 1) by (split; interval). start.
  apply (tends_unbounded _ _ (1 / 4) inverse_root_tends); [lra | ]. nearby. split; [sign | ].
  apply root_above; [sign | ]. set (c := ln _) in *.
  gap ((7 * x * (x - 10) + 53 * x + 8 + x * (1 - c)) / (16 * x * (x + c))).
Qed.

Theorem proposition_3__radius : Statement.proposition_3__radius.
Proof. identity. Qed.

Theorem proposition_3__worst_case : Statement.proposition_3__worst_case.
Proof.
  start. pose proof (psi_above lambda ltac:(lra)). assert (0 <= psi lambda) by nra.
  scaled_plus (2 * B / (A * lambda)) (psi_below lambda lambda ltac:(lra) ltac:(lra))
    ((4 * t * B ^ 2 - V) * (- lambda - ln (1 - lambda)) / (2 * A * B * lambda * t)).
Qed.

Theorem proposition_3__early : Statement.proposition_3__early.
Proof.
  start. assert (sqrt t <= sqrt l) by now apply sqrt_le_1_alt.
  assert (1 <= sqrt d) by interval.
  gap (B * (24 + 26 * (sqrt d - 1) + 26 * sqrt d * (sqrt l - sqrt t) / sqrt t)).
Qed.

Theorem proposition_3__start : Statement.proposition_3__start.
Proof.
  start. unfold Rpower. anchored m 4 (fun m => 289 / 625 * ln 2 * exp (m * ln 2) - 2 / (1 + m)).
  - interval.
  - assert (4 <= t) by lra. apply Rmult_le_pos; [interval | lra].
Qed.

Theorem proposition_3__condition : Statement.proposition_3__condition.
Proof. start. split_logs. rewrite ln_sqrt by lra. equal. Qed.

Theorem proposition_5__terms : Statement.proposition_5__terms.
Proof. identity. Qed.

Theorem proposition_5__worst : Statement.proposition_5__worst.
Proof.
  start. pose proof root_two.
  assert (1 <= sqrt r_m) by (rewrite <- sqrt_1; now apply sqrt_le_1_alt).
  assert (1 <= x * sqrt r_m) by nra.
  gap (sqrt r_m * (2 * x - sqrt 2) / (2 * x) + sqrt r_m * (1 + sqrt d) * sqrt 2 * (sqrt 2 - x) / 2
    + sqrt 2 * sqrt d * (x * sqrt r_m - 1) / (4 * x * sqrt r_m)).
Qed.

Theorem proposition_5__radius : Statement.proposition_5__radius.
Proof.
  start. pose proof (sqrt_le_1_alt r_m l ltac:(lra)).
  gap (sigma / sqrt t * (sqrt l - sqrt r_m) * (2 + sqrt d)).
Qed.

Theorem tuned_stitching__terms : Statement.tuned_stitching__terms.
Proof. identity. Qed.

Theorem tuned_stitching__radius : Statement.tuned_stitching__radius.
Proof. identity. Qed.

Theorem proposition_5__every_time : Statement.proposition_5__every_time.
Proof.
  start. pose proof loss_small. pose proof root_two. set (k := 1 / 2 * Rpower _ _ + _) in *.
  assert (7 / 10 <= sqrt r_m) by (apply root_above; [sign | rewrite pow2_sqrt; lra]).
  assert (k * sqrt 2 <= 2) by nra.
  gap (sqrt d * (sqrt r_m + sqrt 2 / 4 - k) + sqrt r_m * (2 - k * sqrt 2)).
Qed.

Theorem manole_ramdas__cauchy_schwarz : Statement.manole_ramdas__cauchy_schwarz.
Proof. start. gap ((sqrt 2 * sqrt d * ln 5 - sqrt r_m) ^ 2 / ln 5). Qed.

Theorem manole_ramdas__share : Statement.manole_ramdas__share.
Proof. numeric. Qed.
