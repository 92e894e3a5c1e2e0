From Library Require Import Tactics.
From Statements Require Import index.

Theorem peeking__many_looks : Statement.peeking__many_looks.
Proof.
  start. assert (ln (19 / 20) <= - 1 / 20) by interval.
  apply (tends_squeezed _ _ _ 20 inverse_tends). nearby. rewrite Rminus_0_r, Rabs_pos_eq by sign.
  apply Rle_trans with (exp (- (x / 20))); [apply exp_le; nra | ].
  eapply Rle_trans; [apply exp_tail; lra | right; algebra].
Qed.
