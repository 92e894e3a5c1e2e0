From Library Require Import Tactics.
From Statements Require Import light_sub_gaussian.

Theorem theorem_3__radius : Statement.theorem_3__radius.
Proof. identity. Qed.

Theorem theorem_3__beats_theorem_2 : Statement.theorem_3__beats_theorem_2.
Proof. inequality. Qed.

Theorem corollary_2__weight : Statement.corollary_2__weight.
Proof. identity. Qed.

Theorem corollary_2__best : Statement.corollary_2__best.
Proof. identity. Qed.

Theorem corollary_2__optimal : Statement.corollary_2__optimal.
Proof.
  start.
  gap (((lambda * sigma * sqrt n - sqrt 2 * sqrt L) ^ 2
    + (beta - lambda * sigma * sqrt n * sqrt d) ^ 2 / beta) / (2 * lambda * n)).
Qed.

Theorem sub_gaussian_baselines__rigollet_hutter : Statement.sub_gaussian_baselines__rigollet_hutter.
Proof. inequality. Qed.

Theorem sub_gaussian_baselines__order : Statement.sub_gaussian_baselines__order.
Proof. start. gap ((3 / 2 * sqrt d - sqrt L) ^ 2). Qed.

Theorem sub_gaussian_baselines__jin : Statement.sub_gaussian_baselines__jin.
Proof. start. assert (ln 2 <= 1) by interval. gap ((L * (d - ln 2) + d * ln d) / ln 2). Qed.

Theorem sub_gaussian_baselines__jin_ratio : Statement.sub_gaussian_baselines__jin_ratio.
Proof.
  start. apply (tends_squeezed _ _ _ (1 + L) inverse_log_tends). nearby.
  rewrite Rminus_0_r, Rabs_pos_eq, ln_mult by sign.
  assert (0 < ln 2) by sign. assert (0 < ln x) by sign.
  gap ((L + ln 2 + (x - 1) / x * L * ln x + L * (L + ln 2)) / (ln x * (L + ln 2 + ln x))).
Qed.

Theorem sub_gaussian_rate__theorem_3 : Statement.sub_gaussian_rate__theorem_3.
Proof. identity. Qed.

Theorem sub_gaussian_rate__theorem_2 : Statement.sub_gaussian_rate__theorem_2.
Proof. identity. Qed.
