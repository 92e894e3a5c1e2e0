From Library Require Import Tactics.
From Statements Require Import foundations_inequalities.

Theorem exp_tangent__bound : Statement.exp_tangent__bound.
Proof. start. apply exp_tangent. Qed.

Theorem exp_tangent__logarithm : Statement.exp_tangent__logarithm.
Proof. start. from (ln_tangent x ltac:(lra)). Qed.

Theorem fan__slope : Statement.fan__slope.
Proof. identity. Qed.

Theorem fan__bound : Statement.fan__bound.
Proof. start. apply exp_le_ln; [nra | ]. from (fan lambda u ltac:(lra) ltac:(lra)). Qed.

Theorem fan__sharp : Statement.fan__sharp.
Proof. identity. Qed.

Theorem fan__needs_floor : Statement.fan__needs_floor.
Proof. numeric. Qed.

Theorem psi_e_bounds__near_zero : Statement.psi_e_bounds__near_zero.
Proof.
  start. by_hopital psi (fun x => / (2 * (1 - x))) 1%nat.
Qed.

Theorem psi_e_bounds__increasing : Statement.psi_e_bounds__increasing.
Proof.
  start. assert (psi lambda < lambda ^ 2 / (2 * (1 - lambda))) as Hpsi.
  { pose (f x := x ^ 2 / (2 * (1 - x)) - psi x).
    destruct (mean_value f (fun x => x ^ 2 / (2 * (1 - x) ^ 2)) 0 lambda) as (c & [? ?] & E).
    - lra.
    - intros. unfold f, psi. differentiate.
    - assert (0 < c ^ 2 / (2 * (1 - c) ^ 2) * (lambda - 0)) by sign.
      unfold f, psi in *. rewrite (Rminus_0_r 1), ln_1 in E. lra. }
  unfold psi in Hpsi.
  gap (2 * (lambda ^ 2 / (2 * (1 - lambda)) - (- lambda - ln (1 - lambda))) / lambda ^ 3).
Qed.

Theorem psi_e_bounds__quadratic : Statement.psi_e_bounds__quadratic.
Proof.
  start. destruct (Rle_dec lambda (1 / 2)).
  - from (psi_below (1 / 2) lambda ltac:(lra) ltac:(lra)).
  - assert (1 / 2 <= lambda <= 17 / 25) by lra. apply Rminus_le.
    interval with (i_bisect lambda, i_autodiff lambda).
Qed.

Theorem psi_e_bounds__before_crossing : Statement.psi_e_bounds__before_crossing.
Proof. numeric. Qed.

Theorem psi_e_bounds__after_crossing : Statement.psi_e_bounds__after_crossing.
Proof. numeric. Qed.

Theorem psi_e_bounds__sub_gamma : Statement.psi_e_bounds__sub_gamma.
Proof. start. scaled 1 (psi_below lambda lambda ltac:(lra) ltac:(lra)). Qed.

Theorem delyon__slope : Statement.delyon__slope.
Proof. identity. Qed.

Theorem delyon__bound : Statement.delyon__bound.
Proof.
  start. apply exp_le_ln; [quadratic | ]. anchored x 0 (fun x => x ^ 3 / (9 * (1 + x + x ^ 2 / 3))).
  all: assert (0 < 1 + t + t ^ 2 / 3) by quadratic; gap (t ^ 4 / (9 * (1 + t + t ^ 2 / 3))).
Qed.

Theorem delyon__contact : Statement.delyon__contact.
Proof.
  start.
  by_hopital (fun x => - x + x ^ 2 / 6 + ln (1 + x + x ^ 2 / 3))
    (fun x => / (36 * (1 + x + x ^ 2 / 3))) 3%nat.
Qed.

Theorem delyon__needs_variance : Statement.delyon__needs_variance.
Proof. numeric. Qed.

Theorem de_la_pena__pairing : Statement.de_la_pena__pairing.
Proof. identity. Qed.

Theorem de_la_pena__curvature : Statement.de_la_pena__curvature.
Proof. identity. Qed.

Theorem de_la_pena__bound : Statement.de_la_pena__bound.
Proof.
  start. rewrite <- (exp_ln (cosh x)), <- exp_plus by sign.
  apply exp_le_ln; [lra | ]. rewrite ln_1. from (log_cosh x).
Qed.

Theorem de_la_pena__needs_symmetry : Statement.de_la_pena__needs_symmetry.
Proof. numeric. Qed.
