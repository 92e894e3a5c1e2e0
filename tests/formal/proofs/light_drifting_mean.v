From Library Require Import Tactics.
From Statements Require Import light_drifting_mean.

Theorem proposition_2__density : Statement.proposition_2__density.
Proof. start. normal_exponential (/ sqrt 2 / sqrt PI / a) (/ a ^ 2) 0. write exp 0. equal. Qed.

Theorem proposition_2__mixture : Statement.proposition_2__mixture.
Proof.
  start. normal_exponential (/ sqrt 2 / sqrt PI / a) (/ a ^ 2 + H) D. merge. f_equal. equal_squares.
Qed.

Theorem proposition_2__logarithm : Statement.proposition_2__logarithm.
Proof. start. split_logs. rewrite ln_sqrt by sign. equal. Qed.

Theorem proposition_2__jensen : Statement.proposition_2__jensen.
Proof. start. gap ((D - s) ^ 2). Qed.

Theorem proposition_2__radius : Statement.proposition_2__radius.
Proof. inequality. Qed.

Theorem vector_mixture__radius : Statement.vector_mixture__radius.
Proof. identity. Qed.

Theorem vector_mixture__two_thirds : Statement.vector_mixture__two_thirds.
Proof. inequality. Qed.
