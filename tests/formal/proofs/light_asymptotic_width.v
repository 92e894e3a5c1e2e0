From Library Require Import Tactics.
From Statements Require Import light_asymptotic_width.

Theorem lemma_10__above : Statement.lemma_10__above.
Proof. inequality. Qed.

Theorem lemma_10__below : Statement.lemma_10__below.
Proof. inequality. Qed.

Theorem lemma_10__first_term : Statement.lemma_10__first_term.
Proof. start. rational_limit. Qed.

Theorem lemma_11__lower : Statement.lemma_11__lower.
Proof. start. from (psi_above lambda ltac:(lra)). Qed.

Theorem lemma_11__upper : Statement.lemma_11__upper.
Proof. start. scaled 1 (psi_below lambda lambda ltac:(lra) ltac:(lra)). Qed.

Theorem lemma_11__term : Statement.lemma_11__term.
Proof. identity. Qed.

Theorem lemma_12__term : Statement.lemma_12__term.
Proof. identity. Qed.

Theorem lemma_11__constant_rows : Statement.lemma_11__constant_rows.
Proof.
  start.
  - apply (beyond (4 * L * c)). intros n ?. assert (0 < L * c) by sign. assert (0 < n) by lra.
    conjuncts; try sign. enough (2 * sqrt L * sqrt c / sqrt n < 1) by lra.
    apply Rlt_div_l; [apply sqrt_lt_R0; lra | ]. name_roots. nra.
  - through inverse_root_tends (fun u => B ^ 2 * psi (2 * sqrt L * sqrt c * u)).
Qed.

Theorem asymptotic_width__limit : Statement.asymptotic_width__limit.
Proof. identity. Qed.

Theorem asymptotic_width__equation_43 : Statement.asymptotic_width__equation_43.
Proof. inequality. Qed.

Theorem asymptotic_width__minimum : Statement.asymptotic_width__minimum.
Proof. start. means ((3 / 2 + 2 / L) / sqrt c) (3 / 4 * sqrt c). Qed.

Theorem asymptotic_width__best_c : Statement.asymptotic_width__best_c.
Proof. identity. Qed.

Theorem zeta__monotone : Statement.zeta__monotone.
Proof. inequality. Qed.

Theorem zeta__unbounded : Statement.zeta__unbounded.
Proof.
  start. apply (tends_unbounded _ _ 1 (root_tends _ _ (tends_right 0))); [lra | ].
  nearby. split; [sign | ]. rewrite <- sqrt_mult, <- sqrt_1 at 1 by sign.
  apply sqrt_le_1_alt. compare.
Qed.

Theorem zeta__at_10 : Statement.zeta__at_10.
Proof. numeric. Qed.

Theorem zeta__at_1 : Statement.zeta__at_1.
Proof. numeric. Qed.

Theorem zeta__round : Statement.zeta__round.
Proof. numeric. Qed.

Theorem zeta__at_5_rounded : Statement.zeta__at_5_rounded.
Proof. numeric. Qed.

Theorem zeta__at_5 : Statement.zeta__at_5.
Proof. numeric. Qed.

Theorem asymptotic_width__floor : Statement.asymptotic_width__floor.
Proof. inequality. Qed.
