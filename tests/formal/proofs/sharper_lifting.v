From Library Require Import Tactics.
From Statements Require Import sharper_lifting.

Lemma sinh_ratio a b : 0 <= a <= b -> b * sinh a <= a * sinh b.
Proof.
  intros [? ?]. anchored b a (fun b => a * cosh b - sinh a).
  assert (cosh a <= cosh t).
  { anchored t a sinh. pose proof (sinh_nonneg t0 ltac:(lra)). sign. }
  pose proof (sinh_below a ltac:(lra)). apply Rmult_le_pos; nra.
Qed.

(* cosh is convex as a function of the square. *)
Lemma cosh_tangent r y : 0 < r -> cosh r + sinh r / (2 * r) * (y ^ 2 - r ^ 2) <= cosh y.
Proof.
  intro. assert (right : forall y, 0 <= y -> cosh r + sinh r / (2 * r) * (y ^ 2 - r ^ 2) <= cosh y).
  { clear y. intros. anchored y r (fun y => sinh y - y * sinh r / r).
    - scaled ((t - r) / r) (sinh_ratio r t ltac:(lra)).
    - scaled ((r - t) / r) (sinh_ratio t r ltac:(lra)). }
  destruct (Rle_dec 0 y); [auto | scaled 1 (right (- y) ltac:(lra))].
Qed.

Lemma length_pos g m gamma : 0 < g -> -1 < gamma < 1 -> 0 < g ^ 2 + m ^ 2 + 2 * g * gamma * m.
Proof. intros ? [? ?]. gap (g ^ 2 * (1 - gamma) * (1 + gamma) + (m + g * gamma) ^ 2). Qed.

Lemma cosh_chord g m gamma : 0 < g -> -1 < gamma < 1 ->
  cosh (sqrt (g ^ 2 + m ^ 2 + 2 * g * gamma * m)) <= (1 + gamma) / 2 * cosh (g + m) + (1 - gamma)
    / 2 * cosh (g - m).
Proof.
  intros Hg Hgamma. pose proof (length_pos g m gamma Hg Hgamma) as square.
  apply sqrt_lt_R0 in square as root.
  generalize (cosh_tangent _ (g + m) root) (cosh_tangent _ (g - m) root). rewrite pow2_sqrt by lra.
  set (r := sqrt _). generalize (sinh r / (2 * r)). intros k ? ?. nra.
Qed.

Lemma discriminant lambda psi_E n : 0 < psi_E -> n <= 1 / 4 * lambda ^ 2 * / psi_E ->
  exists s, 0 <= s /\ sqrt (lambda ^ 2 + -4 * n * psi_E) = s /\ n = (lambda ^ 2 - s ^ 2)
    / (4 * psi_E).
Proof.
  intros. eexists. split; [apply sqrt_pos | split; [reflexivity | ]].
  rewrite pow2_sqrt by gap (4 * psi_E * (1 / 4 * lambda ^ 2 * / psi_E - n)). algebra.
Qed.

Theorem lifting__length : Statement.lifting__length.
Proof. identity. Qed.

Theorem lifting__gradient : Statement.lifting__gradient.
Proof. identity. Qed.

Theorem lifting__convex : Statement.lifting__convex.
Proof.
  start. pose proof (sinh_below (sqrt R') ltac:(sign)).
  gap ((sqrt R' * cosh (sqrt R') - sinh (sqrt R')) / (4 * sqrt R' ^ 3)).
Qed.

Theorem lifting__tangent : Statement.lifting__tangent.
Proof. start. scaled 1 (cosh_tangent (sqrt R_0) (sqrt R') ltac:(sign)). Qed.

Theorem lifting__signed : Statement.lifting__signed.
Proof. start. scaled 1 (cosh_tangent (sqrt R_0) y ltac:(sign)). Qed.

Theorem lifting__chord : Statement.lifting__chord.
Proof.
  start; [now apply Rlt_le, length_pos | ].
  scaled (exp (-1 * h)) (cosh_chord g m gamma ltac:(lra) ltac:(lra)).
Qed.

Theorem lifting__split : Statement.lifting__split.
Proof. identity. Qed.

Theorem lifting__ends : Statement.lifting__ends.
Proof. start. gap (((1 + b + q - A_plus) * exp m + (1 + q - b - A_minus) * exp (- m)) / 2). Qed.

Theorem lifting__angle : Statement.lifting__angle.
Proof.
  start; [now apply Rlt_le, length_pos | ].
  eapply Rle_trans; [apply Rmult_le_compat_r; [sign | now apply cosh_chord] | ].
  assert (0 <= 1 + q + b - exp (g + -1 * h)) by lra.
  assert (0 <= 1 + q - b - exp (-1 * g + -1 * h)) by lra.
  gap (((1 + q + b - exp (g + -1 * h)) * ((1 + gamma) * exp m + (1 - gamma) * exp (- m))
    + (1 + q - b - exp (-1 * g + -1 * h)) * ((1 - gamma) * exp m + (1 + gamma) * exp (- m))) / 4).
Qed.

Theorem lifting__plane : Statement.lifting__plane.
Proof.
  start. pose proof (sinh_nonneg m ltac:(lra)).
  assert (cosh m + (y - m) * sinh m <= cosh y).
  { unfold cosh, sinh. generalize (exp_above_tangent m y) (exp_above_tangent (- m) (- y)). lra. }
  assert (0 <= (1 - gamma) * y * sinh m) by sign. lra.
Qed.

Theorem lifting__needs_both_signs : Statement.lifting__needs_both_signs.
Proof. numeric. Qed.

Theorem lifting__needs_round_norm : Statement.lifting__needs_round_norm.
Proof. numeric. Qed.

Theorem trace_bound__scalar : Statement.trace_bound__scalar.
Proof.
  start. apply exp_le_ln; [nra | ]. assert (-1 <= y / rho) as floor by (apply Rle_div_r; lra).
  scaled 1 (fan (lambda * rho) (y / rho) ltac:(nra) floor).
Qed.

Theorem trace_bound__scatter : Statement.trace_bound__scatter.
Proof. identity. Qed.

Theorem trace_bound__half : Statement.trace_bound__half.
Proof. start. gap (exp (- y) / 2). Qed.

Theorem trace_bound__parabola : Statement.trace_bound__parabola.
Proof. identity. Qed.

Theorem trace_bound__roots : Statement.trace_bound__roots.
Proof. identity. Qed.

Theorem trace_bound__between : Statement.trace_bound__between.
Proof.
  start. destruct (discriminant lambda psi_E n) as (s & ? & root & E); [easy .. | ].
  rewrite root in *. clear root. subst n.
  gap (psi_E * (x - 2 * ((lambda ^ 2 - s ^ 2)
    / (4 * psi_E)) * / (lambda + s)) * (1 / 2 * / psi_E * (lambda + s) - x)).
Qed.

Theorem trace_bound__near_side : Statement.trace_bound__near_side.
Proof.
  start. destruct (discriminant lambda psi_E n) as (s & ? & root & E); [easy .. | ].
  rewrite root in *. clear root. subst n. pose (beyond := x - 1 / 2 * / psi_E * (lambda + s)).
  apply (gap_le _ _ (beyond * (psi_E * beyond + s))); unfold beyond; [algebra | sign].
Qed.
