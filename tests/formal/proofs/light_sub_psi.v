From Library Require Import Tactics.
From Statements Require Import light_sub_psi.

Lemma exp_slope_above x : 0 <= x -> (1 - x) * exp x <= 1.
Proof. intro. scaled (exp x) (exp_tangent (- x)). Qed.

Lemma exp_pade x : 0 <= x -> (2 - x) * exp x <= 2 + x.
Proof.
  intro. anchored x 0 (fun x => 1 - (1 - x) * exp x). pose proof (exp_slope_above t ltac:(lra)).
  sign.
Qed.

Theorem psi_families__gaussian : Statement.psi_families__gaussian.
Proof. inequality. Qed.

Theorem psi_families__poisson : Statement.psi_families__poisson.
Proof.
  start. anchored x 0 (fun x => (2 + x - (2 - x) * exp x) / 3).
  pose proof (exp_pade t ltac:(lra)). sign.
Qed.

Theorem psi_families__waiting_mgf : Statement.psi_families__waiting_mgf.
Proof.
  start. apply (half_line_integral (fun x => - exp (- x + s * (x - 1)) / (1 - s)) _ _ 0).
  - intros. split; [derivative; equal | smooth].
  - apply (tends_squeezed _ _ _ (exp (- s) / (1 - s) ^ 2) inverse_tends). nearby.
    rewrite Rabs_minus_sym, Rabs_pos_eq by gap (exp (- x + s * (x - 1)) / (1 - s)).
    replace (- x + s * (x - 1)) with (- s + - ((1 - s) * x)) by ring. rewrite exp_plus.
    scaled (exp (- s) / (1 - s)) (exp_tail ((1 - s) * x) ltac:(sign)).
  - equal.
Qed.

Theorem psi_families__waiting_gamma : Statement.psi_families__waiting_gamma.
Proof. start. scaled 1 (psi_below lambda s ltac:(lra) ltac:(lra)). Qed.

Theorem theorem_2__radius : Statement.theorem_2__radius.
Proof. inequality. Qed.

Theorem psi_families__best_weight : Statement.psi_families__best_weight.
Proof.
  start. assert (c * lambda < 1) by (apply (Rmult_lt_reg_r (/ c)); [sign | field_simplify; lra]).
  apply Rle_trans with (c * q + (q * (1 - c * lambda)
    / lambda + lambda * sigma ^ 2 / (2 * (1 - c * lambda))));
    [apply Rplus_le_compat_l, am_gm; [sign | sign | equal] | right; equal].
Qed.

Theorem uniform_prior__chord : Statement.uniform_prior__chord.
Proof. inequality. Qed.

Theorem uniform_prior__chord_integral : Statement.uniform_prior__chord_integral.
Proof. start. antiderivative (fun k => A * k - A * k ^ 2 / (2 * kappa)). Qed.
