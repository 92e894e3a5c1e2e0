From Library Require Import Tactics.
From Statements Require Import light_empirical_bernstein.

Theorem lemma_1__split : Statement.lemma_1__split.
Proof. identity. Qed.

Theorem lemma_1__range : Statement.lemma_1__range.
Proof. inequality. Qed.

Theorem lemma_1__fan : Statement.lemma_1__fan.
Proof. start. from (fan lambda u ltac:(lra) ltac:(lra)). Qed.

Theorem lemma_1__mean : Statement.lemma_1__mean.
Proof. identity. Qed.

Theorem lemma_1__tangent : Statement.lemma_1__tangent.
Proof. start. scaled (exp y) (exp_tangent (- y)). Qed.

Theorem lemma_1__any_forecast : Statement.lemma_1__any_forecast.
Proof. inequality. Qed.

Theorem theorem_1__projection : Statement.theorem_1__projection.
Proof.
  start. pose proof (sin2_cos2 phi) as one. unfold Rsqr in one.
  rewrite <- (Rmult_1_r (z_1 ^ 2 + z_2 ^ 2)), <- one. gap ((z_1 * sin phi - z_2 * cos phi) ^ 2).
Qed.

Theorem theorem_1__radius : Statement.theorem_1__radius.
Proof. identity. Qed.

Theorem corollary_1__wider : Statement.corollary_1__wider.
Proof. inequality. Qed.

Theorem corollary_1__tighter : Statement.corollary_1__tighter.
Proof. inequality. Qed.

Theorem bernstein_without_dimension__across : Statement.bernstein_without_dimension__across.
Proof. inequality. Qed.

Theorem bernstein_without_dimension__along : Statement.bernstein_without_dimension__along.
Proof. inequality. Qed.

Theorem bernstein_without_dimension__width : Statement.bernstein_without_dimension__width.
Proof. identity. Qed.
