From Library Require Import Tactics.
From Statements Require Import heavy_catoni_giulini.

Theorem lemma_3__parabola : Statement.lemma_3__parabola.
Proof. start. cases; [gap ((lambda * a - 2) ^ 2 / (4 * lambda)) | sign]. Qed.

Theorem theorem_6__radius : Statement.theorem_6__radius.
Proof. inequality. Qed.

Theorem theorem_6__sharper : Statement.theorem_6__sharper.
Proof. identity. Qed.

Theorem catoni_giulini_rates__fixed : Statement.catoni_giulini_rates__fixed.
Proof. identity. Qed.

Theorem catoni_giulini_rates__squares : Statement.catoni_giulini_rates__squares.
Proof. identity. Qed.

Theorem catoni_giulini_rates__weights : Statement.catoni_giulini_rates__weights.
Proof. start. through inverse_log_tends (fun u => 1 - u). Qed.

Theorem catoni_giulini_ellipsoid__radius : Statement.catoni_giulini_ellipsoid__radius.
Proof. inequality. Qed.

Theorem catoni_giulini_ellipsoid__chance : Statement.catoni_giulini_ellipsoid__chance.
Proof. numeric. Qed.

Theorem median_of_means__moment : Statement.median_of_means__moment.
Proof.
  start. apply (half_line_integral (fun y => - q / y) _ _ 0); [ | | algebra].
  - intros. split; [differentiate | smooth].
  - through inverse_tends (fun u => - q * u).
Qed.

Theorem median_of_means__early : Statement.median_of_means__early.
Proof.
  start. assert (31 <= t <= 62) by lra. apply Rminus_le. interval with (i_bisect t, i_autodiff t).
Qed.

Theorem median_of_means__late : Statement.median_of_means__late.
Proof.
  start; assert (412 / 100 <= ln 62) by interval; assert (ln 10 <= 2303 / 1000) by interval.
  all: assert (412 / 100 <= y <= 25333 / 1000) as range by lra; clear - range.
  - apply Rgt_not_eq. interval.
  - apply Rminus_le. interval with (i_bisect y, i_autodiff y).
Qed.
