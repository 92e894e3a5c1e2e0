From Library Require Import Tactics.
From Statements Require Import light_empirical_bernstein.

Theorem lemma_1__split : Statement.lemma_1__split.
Proof. identity. Qed.

Theorem lemma_1__tangent : Statement.lemma_1__tangent.
Proof. start. scaled (exp y) (exp_tangent (- y)). Qed.

Theorem lemma_1__any_forecast : Statement.lemma_1__any_forecast.
Proof. inequality. Qed.

Theorem theorem_1__radius : Statement.theorem_1__radius.
Proof. identity. Qed.

Theorem theorem_1__at_least : Statement.theorem_1__at_least.
Proof. start. forget_bessel d. compare. Qed.

Theorem theorem_1__at_most : Statement.theorem_1__at_most.
Proof. start. forget_bessel d. compare. Qed.

Theorem corollary_1__radius : Statement.corollary_1__radius.
Proof. identity. Qed.

Theorem corollary_1__tighter : Statement.corollary_1__tighter.
Proof. start. forget_bessel d. compare. Qed.

Theorem bernstein_without_dimension__across : Statement.bernstein_without_dimension__across.
Proof. inequality. Qed.

Theorem bernstein_without_dimension__along : Statement.bernstein_without_dimension__along.
Proof. inequality. Qed.

Theorem bernstein_without_dimension__width : Statement.bernstein_without_dimension__width.
Proof. identity. Qed.
