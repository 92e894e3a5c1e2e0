From Library Require Import Tactics.
From Statements Require Import foundations_ville.

Theorem assumptions__weaker : Statement.assumptions__weaker.
Proof. identity. Qed.

Theorem ville__markov : Statement.ville__markov.
Proof. inequality. Qed.

Theorem change_of_measure__pointwise : Statement.change_of_measure__pointwise.
Proof.
  start. pose proof (ln_tangent (q / Z * exp h / p) ltac:(sign)) as tangent.
  apply Rle_trans with (p * ln (q / Z * exp h / p)); [right; equal | ].
  gap (p * (q / Z * exp h / p - 1 - ln (q / Z * exp h / p))).
Qed.

Theorem change_of_measure__equality : Statement.change_of_measure__equality.
Proof. identity. Qed.

Theorem proposition_1__threshold : Statement.proposition_1__threshold.
Proof. start. apply Rplus_le_compat_l, ln_le; lra. Qed.

Theorem lemma_6__factor : Statement.lemma_6__factor.
Proof. identity. Qed.

Theorem lemma_6__foresight : Statement.lemma_6__foresight.
Proof. numeric. Qed.

Theorem gaussian_posterior__mean : Statement.gaussian_posterior__mean.
Proof. start. normal_moments. Qed.

Theorem gaussian_posterior__square : Statement.gaussian_posterior__square.
Proof. start. normal_moments. Qed.

Theorem gaussian_posterior__divergence : Statement.gaussian_posterior__divergence.
Proof. start. normal_moments. Qed.

Theorem gaussian_posterior__mgf : Statement.gaussian_posterior__mgf.
Proof.
  start. normal_exponential (/ sqrt 2 / sqrt PI * exp (a * x)) 1 (x / sqrt beta).
  replace ((x / sqrt beta) ^ 2 / _) with (x ^ 2 / beta / 2) by equal. equal.
Qed.
