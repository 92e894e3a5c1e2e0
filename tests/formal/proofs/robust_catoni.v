From Library Require Import Tactics.
From Statements Require Import robust_catoni.

Lemma swing_pos C : 0 < C -> 0 < -1 * exp (-1 * C) + exp C.
Proof. intro. generalize (exp_increasing (-1 * C) C). lra. Qed.

Theorem lemma_5__positive : Statement.lemma_5__positive.
Proof. start. pose proof (swing_pos C ltac:(lra)). pose proof (pow2_ge_0 (k - 1)). nra. Qed.

Theorem theorem_8__radius : Statement.theorem_8__radius.
Proof. identity. Qed.

Theorem theorem_8__floor : Statement.theorem_8__floor.
Proof. start. rational_limit. Qed.

Theorem theorem_8__weight : Statement.theorem_8__weight.
Proof.
  start; pose proof (swing_pos C ltac:(lra)); set (swing := _ + exp C) in *; first [sign | equal].
Qed.

Theorem theorem_8_dimension_free__average : Statement.theorem_8_dimension_free__average.
Proof. start. normal_moments. Qed.

Theorem theorem_8_dimension_free__unit : Statement.theorem_8_dimension_free__unit.
Proof. inequality. Qed.

Theorem theorem_8_dimension_free__smaller : Statement.theorem_8_dimension_free__smaller.
Proof. inequality. Qed.

Theorem catoni_sphere__closed_form : Statement.catoni_sphere__closed_form.
Proof. start. write exp (- z ^ 2 / 2). equal. Qed.

Theorem catoni_sphere__kernel : Statement.catoni_sphere__kernel.
Proof.
  start. write exp (- (m - x) ^ 2 / (2 * s ^ 2)). write exp (- (m + x) ^ 2 / (2 * s ^ 2)). equal.
Qed.

Theorem catoni_sphere__nearer : Statement.catoni_sphere__nearer.
Proof.
  start. assert (nearer : - (m + x) ^ 2 / (2 * s ^ 2) <= - (m - x) ^ 2 / (2 * s ^ 2)) by compare.
  scaled (/ s / sqrt 2 / sqrt PI) (exp_le _ _ nearer).
Qed.

Theorem catoni_sphere__midpoint : Statement.catoni_sphere__midpoint.
Proof. inequality. Qed.

Theorem catoni_sphere__cauchy_schwarz : Statement.catoni_sphere__cauchy_schwarz.
Proof. start. gap ((u - k) ^ 2 / (2 * k)). Qed.

Theorem catoni_sphere__spread : Statement.catoni_sphere__spread.
Proof. start. gap ((y - a) ^ 2). Qed.

Theorem catoni_sphere__eigenvalue : Statement.catoni_sphere__eigenvalue.
Proof. start. write sqrt (d * delta ^ 2). equal. Qed.
