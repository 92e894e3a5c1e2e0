From Library Require Import Tactics.
From Statements Require Import light_tuning.

Theorem bernstein_weights__trade_off : Statement.bernstein_weights__trade_off.
Proof.
  start. means ((2 * B * L + 4 * A * B * kappa) / (A * N * lambda))
    (lambda * sigma ^ 2 / (4 * A * B)).
Qed.

Theorem bernstein_weights__constant : Statement.bernstein_weights__constant.
Proof. identity. Qed.

Theorem bernstein_weights__above_one : Statement.bernstein_weights__above_one.
Proof. numeric. Qed.

Theorem bernstein_weights__zero_variance : Statement.bernstein_weights__zero_variance.
Proof.
  start.
  apply (tends_unbounded _ _ (2 * B * sqrt L / sqrt N * sqrt (2 + 8 / 3 * / L)) (tends_right 0)).
  - sign.
  - nearby. split; [sign | right; equal].
Qed.

Theorem bernstein_weights__first_row : Statement.bernstein_weights__first_row.
Proof.
  start.
  assert (vanishes : tends (fun t => t * ln t) (at_right 1) 0) by (by_continuity).
  pose proof (root_tends _ _ vanishes) as root.
  apply (tends_unbounded _ _ (2 * B * sqrt L * / sigma * sqrt (2 + 8 / 3 * / L)) root); [sign | ].
  nearby. split; [sign | right; equal].
Qed.

Theorem bernstein_weights__safe : Statement.bernstein_weights__safe.
Proof. inequality. Qed.

Theorem bernstein_rates__floor : Statement.bernstein_rates__floor.
Proof. start. rational_limit. Qed.

Theorem bernstein_rates__penalty : Statement.bernstein_rates__penalty.
Proof.
  start. assert (Z ^ 2 <= 4 * B ^ 2) by nra.
  scaled_plus (Z ^ 2) (psi_below (1 / 2) lambda ltac:(lra) ltac:(lra))
    ((4 * B ^ 2 - Z ^ 2) * lambda ^ 2).
Qed.

Theorem bernstein_rates__term : Statement.bernstein_rates__term.
Proof. start. apply Rmult_le_compat; try sign. apply ln_le; lra. Qed.

Theorem bernstein_rates__sum : Statement.bernstein_rates__sum.
Proof. start. antiderivative (fun x => ln (ln x)). Qed.

Theorem bernstein_rates__constant : Statement.bernstein_rates__constant.
Proof. numeric. Qed.

Theorem bernstein_rates__rate : Statement.bernstein_rates__rate.
Proof. identity. Qed.

Theorem oracle_bernstein__range : Statement.oracle_bernstein__range.
Proof. identity. Qed.

Theorem oracle_bernstein__scalar : Statement.oracle_bernstein__scalar.
Proof.
  start. destruct (Rle_dec g (1 / 2)).
  - apply exp_le_ln; [quadratic | ].
    anchored g 0 (fun g => g * (1 - 2 * g) / (3 * (1 + g + 2 / 3 * g ^ 2))).
    all: assert (0 < 1 + t + 2 / 3 * t ^ 2) by quadratic.
    all: gap (t ^ 2 * (1 - 2 * t) / (3 * (1 + t + 2 / 3 * t ^ 2))).
  - assert (1 / 2 <= g <= 3 / 4) by lra. apply Rminus_le. interval with (i_bisect g, i_autodiff g).
Qed.

Theorem oracle_bernstein__tail : Statement.oracle_bernstein__tail.
Proof.
  start. write exp (-3 / 4 + -3 * L). rewrite exp_plus.
  assert (2 * exp (-3 / 4) <= 1) by interval. pose proof (exp_pos (-3 * L)). nra.
Qed.

Theorem oracle_bernstein__chebyshev : Statement.oracle_bernstein__chebyshev.
Proof.
  start. assert (173 / 5000 <= alpha <= 1) by lra. apply Rminus_le.
  interval with (i_bisect alpha, i_autodiff alpha).
Qed.

Theorem oracle_bernstein__union : Statement.oracle_bernstein__union.
Proof. numeric. Qed.

Theorem martinez_taboada_ramdas__radius : Statement.martinez_taboada_ramdas__radius.
Proof. identity. Qed.
