From Library Require Import Tactics.
From Statements Require Import heavy_catoni_giulini_fixed_time.

Theorem threshold__share : Statement.threshold__share.
Proof. inequality. Qed.

Theorem threshold_mgf__expansion : Statement.threshold_mgf__expansion.
Proof. identity. Qed.

Theorem threshold_mgf__expansion_left : Statement.threshold_mgf__expansion_left.
Proof. identity. Qed.

Theorem threshold_mgf__g1_rises : Statement.threshold_mgf__g1_rises.
Proof. start. scaled (exp a / a ^ 2) (exp_ineq1 (- a) ltac:(lra)). Qed.

Theorem threshold_mgf__g2_rises : Statement.threshold_mgf__g2_rises.
Proof.
  start.
  destruct (mean_value (fun x => 2 + x - (2 - x) * exp x) (fun x => 1 - (1 - x) * exp x) 0 a)
    as (c & [? ?] & E); [lra | intros; differentiate | ].
  assert ((1 - c) * exp c < 1) by scaled (exp c) (exp_ineq1 (- c) ltac:(lra)).
  rewrite exp_0 in E. assert (pade : (2 - a) * exp a < 2 + a) by nra. scaled (2 / a ^ 3) pade.
Qed.

Theorem threshold_mgf__g2_left : Statement.threshold_mgf__g2_left.
Proof. start. scaled (2 / a ^ 2) (exp_quadratic_left (- a) ltac:(lra)). Qed.

Theorem threshold_mgf__g2_end : Statement.threshold_mgf__g2_end.
Proof. numeric. Qed.

Theorem threshold_mgf__coefficient : Statement.threshold_mgf__coefficient.
Proof. identity. Qed.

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
