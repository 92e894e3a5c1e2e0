From Library Require Import Tactics.
From Statements Require Import robust_bounded.

Theorem total_variation__huber : Statement.total_variation__huber.
Proof. inequality. Qed.

Theorem total_variation__pointwise : Statement.total_variation__pointwise.
Proof. inequality. Qed.

Theorem lemma_4__upper : Statement.lemma_4__upper.
Proof.
  start. generalize (psi_above lambda ltac:(lra)). unfold psi. merge. intro.
  set (l := ln _) in *. assert (0 <= (- lambda - l) * z ^ 2) by (apply Rmult_le_pos; nra). nra.
Qed.

Theorem lemma_4__lower : Statement.lemma_4__lower.
Proof.
  start. generalize (psi_above lambda ltac:(lra)). unfold psi. merge. intro.
  set (l := ln _) in *. assert (0 <= (- lambda - l) * (1 - z ^ 2)) by (apply Rmult_le_pos; nra).
  nra.
Qed.

Theorem lemma_4__length : Statement.lemma_4__length.
Proof. start. assert (0 <= lambda <= 4 / 5) by lra. interval. Qed.

Theorem lemma_4__centre_only : Statement.lemma_4__centre_only.
Proof. start. gap ((lambda * z - 1) ^ 2 / 2 + (4 / 5 - lambda)). Qed.

Theorem theorem_7__radius : Statement.theorem_7__radius.
Proof. identity. Qed.

Theorem theorem_7__small_alpha : Statement.theorem_7__small_alpha.
Proof. inequality. Qed.

Theorem theorem_7__uniform_prior : Statement.theorem_7__uniform_prior.
Proof. inequality. Qed.

Theorem robust_widths__floor : Statement.robust_widths__floor.
Proof. start. rational_limit. Qed.

Theorem robust_widths__least : Statement.robust_widths__least.
Proof.
  start. means (sqrt d * B / lambda * (varepsilon + L / n)) (sqrt d * lambda / B * sigma ^ 2).
Qed.

Theorem robust_widths__attained : Statement.robust_widths__attained.
Proof. identity. Qed.

Theorem robust_widths__default : Statement.robust_widths__default.
Proof. identity. Qed.

Theorem robust_widths__constant : Statement.robust_widths__constant.
Proof.
  start. assert (exp 2 <= 15 / 2) by interval. assert (ln 2 <= 1) by interval.
  scaled_plus (6 * sqrt d * B) (ln_tangent (1 + varepsilon * exp 2) ltac:(sign))
    (6 * sqrt d * (B * varepsilon * (15 / 2 - exp 2) + sigma ^ 2 / B * (61 / 8 - ln 2 / 4))).
Qed.

Theorem robust_widths__no_constant : Statement.robust_widths__no_constant.
Proof.
  start. assert (0 < -1 / 2 + ln 2) by interval. set (c := ln (1 + _)).
  assert (0 < c) by (unfold c; sign). apply (tends_unbounded _ _ c inverse_root_tends); [easy | ].
  nearby. split; [sign | ]. set (k := -1 / 2 + ln 2) in *. clearbody c k.
  assert (1 <= x) by lra. rewrite sqrt_inv. name_roots. clear - H H0 H2 H4. compare.
Qed.

Theorem robust_widths__sequential : Statement.robust_widths__sequential.
Proof. identity. Qed.

Theorem robust_widths__best_b : Statement.robust_widths__best_b.
Proof. identity. Qed.
