From Library Require Import Tactics.
From Statements Require Import sharper_lifting.

Theorem lifting__length : Statement.lifting__length.
Proof. identity. Qed.

Theorem lifting__gradient : Statement.lifting__gradient.
Proof. identity. Qed.

Theorem lifting__convex : Statement.lifting__convex.
Proof.
  start. pose proof (sinh_below (sqrt R') ltac:(sign)).
  gap ((sqrt R' * cosh (sqrt R') - sinh (sqrt R')) / (4 * sqrt R' ^ 3)).
Qed.

Theorem lifting__split : Statement.lifting__split.
Proof. identity. Qed.

Theorem lifting__ends : Statement.lifting__ends.
Proof. start. gap (((1 + b + q - A_plus) * exp m + (1 + q - b - A_minus) * exp (- m)) / 2). Qed.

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
