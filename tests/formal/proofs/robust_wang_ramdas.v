From Library Require Import Tactics.
From Statements Require Import robust_wang_ramdas.

Theorem wang_ramdas__term : Statement.wang_ramdas__term.
Proof. start; split_exps; [sign | equal]. Qed.

Theorem wang_ramdas__interval : Statement.wang_ramdas__interval.
Proof. inequality. Qed.

Theorem wang_ramdas__small_weights : Statement.wang_ramdas__small_weights.
Proof. start. apply ln_le; [sign | compare]. Qed.

Theorem wang_ramdas__walk : Statement.wang_ramdas__walk.
Proof. numeric. Qed.
