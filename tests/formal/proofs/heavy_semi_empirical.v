From Library Require Import Tactics.
From Statements Require Import heavy_semi_empirical.

Theorem moment_bound__tangent : Statement.moment_bound__tangent.
Proof.
  start. unfold Rpower. pose proof (exp_tangent ((r - 1) * ln s)).
  pose proof (ln_above s ltac:(lra)).
  replace (r * ln s) with (ln s + (r - 1) * ln s) by ring. rewrite exp_plus, exp_ln by lra.
  gap (s * (exp ((r - 1) * ln s) - (1 + (r - 1) * ln s)) + s * (r - 1) * (ln s - (1 - / s))).
Qed.

Theorem lemma_2__marginal : Statement.lemma_2__marginal.
Proof. numeric. Qed.

Theorem theorem_4__radius : Statement.theorem_4__radius.
Proof. identity. Qed.

Theorem theorem_4__weight : Statement.theorem_4__weight.
Proof. identity. Qed.

Theorem corollary_3__radius : Statement.corollary_3__radius.
Proof. identity. Qed.

Theorem corollary_4__substitution : Statement.corollary_4__substitution.
Proof. identity. Qed.

Theorem corollary_4__printed : Statement.corollary_4__printed.
Proof.
  start. assert (ln 2 <= 7 / 10) by interval.
  gap (sqrt 3 / sqrt n * sqrt w / sqrt (1 + 2 * L) * (4 / 9 - ln 2 / 2 + 7 / 18 * L)).
Qed.

Theorem theorem_5__radius : Statement.theorem_5__radius.
Proof. identity. Qed.

Theorem theorem_5__dominated : Statement.theorem_5__dominated.
Proof. inequality. Qed.

Theorem semi_empirical_dimension_free__average : Statement.semi_empirical_dimension_free__average.
Proof. start. normal_moments. Qed.

Theorem semi_empirical_dimension_free__narrower : Statement.semi_empirical_dimension_free__narrower.
Proof. inequality. Qed.

Theorem theorem_4_marginal__even_split : Statement.theorem_4_marginal__even_split.
Proof.
  start. anchored y 0 (fun y => y * (9 * y + 8) ^ 2 / 512 / (1 + y + 9 / 32 * y ^ 2)).
  all: assert (0 < 1 + t + 9 / 32 * t ^ 2) by quadratic.
  all: gap ((t * (9 * t + 8)) ^ 2 / 512 / (1 + t + 9 / 32 * t ^ 2)).
Qed.

Theorem theorem_4_marginal__both_terms : Statement.theorem_4_marginal__both_terms.
Proof. inequality. Qed.

Theorem theorem_4_marginal__coefficient : Statement.theorem_4_marginal__coefficient.
Proof. inequality. Qed.

Theorem theorem_4_marginal__plane : Statement.theorem_4_marginal__plane.
Proof.
  start. apply Rmult_le_compat_l; [sign | ].
  assert (ln 2 <= 7 / 10) by interval. assert (14 / 10 <= sqrt 2) by interval. nra.
Qed.

Theorem theorem_4_marginal__line : Statement.theorem_4_marginal__line.
Proof. start. apply Rmult_le_compat_l; [sign | ]. assert (ln 2 <= 7 / 10) by interval. lra. Qed.
