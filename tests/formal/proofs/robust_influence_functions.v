From Library Require Import Tactics.
From Statements Require Import robust_influence_functions.

Lemma cubic_upper x : -2 <= x -> x - x ^ 3 / 6 <= ln (1 + x + 1 / 2 * x ^ 2).
Proof.
  intro. anchored x 0 (fun x => x ^ 3 * (2 + x) / (2 + 2 * (1 + x) ^ 2)).
  all: gap (t ^ 4 * (2 + t) / (2 + 2 * (1 + t) ^ 2)).
Qed.

Lemma envelope_rises a x : 0 <= a <= x -> ln (1 + a + 1 / 2 * a ^ 2) <= ln (1 + x + 1 / 2 * x ^ 2).
Proof. intro. apply ln_le; nra. Qed.

Lemma envelope_floor x : - ln 2 <= ln (1 + x + 1 / 2 * x ^ 2).
Proof. rewrite <- ln_Rinv by lra. apply ln_le; [lra | quadratic]. Qed.

Lemma envelope_room x : - ln (1 + 1 / 2 * x ^ 2 + -1 * x) <= ln (1 + x + 1 / 2 * x ^ 2).
Proof.
  assert (0 < 1 + 1 / 2 * x ^ 2 + -1 * x) by quadratic. rewrite <- ln_Rinv by easy.
  apply ln_le; [sign | ]. gap (x ^ 4 / 4 / (1 + 1 / 2 * x ^ 2 + -1 * x)).
Qed.

Lemma root_two : 1 < sqrt 2 < 2 /\ sqrt 2 * sqrt 2 = 2 /\ ln 2 <= 2 / 3 * sqrt 2.
Proof. conjuncts; first [apply sqrt_sqrt; lra | interval]. Qed.

Lemma cubic_cap x : sqrt 2 <= x -> 2 / 3 * sqrt 2 <= ln (1 + x + 1 / 2 * x ^ 2).
Proof.
  intro. apply Rle_trans with (2 := envelope_rises (sqrt 2) x ltac:(sign)). interval.
Qed.

Lemma log_cap x : 1 <= x -> ln 2 <= ln (1 + x + 1 / 2 * x ^ 2).
Proof. intro. apply ln_le; nra. Qed.

Theorem influence_envelope__room : Statement.influence_envelope__room.
Proof. identity. Qed.

Theorem influence_envelope__lowest : Statement.influence_envelope__lowest.
Proof. identity. Qed.

Theorem influence_cubic__slope : Statement.influence_cubic__slope.
Proof. identity. Qed.

Theorem influence_cubic__left : Statement.influence_cubic__left.
Proof. numeric. Qed.

Theorem influence_cubic__upper : Statement.influence_cubic__upper.
Proof.
  start. pose proof root_two. cases.
  - from (envelope_floor x).
  - from (cubic_upper x ltac:(lra)).
  - from (cubic_cap x ltac:(lra)).
Qed.

Theorem influence_cubic__lower : Statement.influence_cubic__lower.
Proof.
  start. pose proof root_two. cases.
  - from (cubic_cap (- x) ltac:(lra)).
  - from (cubic_upper (- x) ltac:(lra)).
  - from (envelope_floor (- x)).
Qed.

Theorem influence_cubic__odd : Statement.influence_cubic__odd.
Proof. start. pose proof root_two. cases; lra. Qed.

Theorem influence_cubic__cap : Statement.influence_cubic__cap.
Proof.
  start. pose proof root_two. cases; try lra.
  gap ((sqrt 2 - x) ^ 2 * (x + 2 * sqrt 2) / 6).
Qed.

Theorem influence_log__upper : Statement.influence_log__upper.
Proof.
  start. cases; [from (envelope_floor x) | lra | from (envelope_room x) | now apply log_cap].
Qed.

Theorem influence_log__lower : Statement.influence_log__lower.
Proof.
  start.
  cases; [from (log_cap (- x) ltac:(lra)) | from (envelope_room x) | lra |
    from (envelope_floor (- x))].
Qed.

Theorem influence_log__odd : Statement.influence_log__odd.
Proof.
  start. cases; try lra.
  all: first [replace x with 0 by lra | replace x with 1 by lra | replace x with (-1) by lra].
  all: write ln 1; write ln (/ 2); equal.
Qed.

Theorem influence_log__cap : Statement.influence_log__cap.
Proof.
  start. assert (0 < ln 2) by sign.
  cases; [lra | apply ln_le; [quadratic | nra] | from (envelope_floor (- x)) | lra].
Qed.

Theorem influence_cubic__swing : Statement.influence_cubic__swing.
Proof. numeric. Qed.

Theorem influence_cubic__concave : Statement.influence_cubic__concave.
Proof. inequality. Qed.

Theorem influence_cubic__knee : Statement.influence_cubic__knee.
Proof. start. by_continuity. Qed.

Theorem influence_log__concave : Statement.influence_log__concave.
Proof. inequality. Qed.

Theorem influence_log__knee : Statement.influence_log__knee.
Proof. start. by_continuity. Qed.

Theorem influence_envelope__clipping : Statement.influence_envelope__clipping.
Proof. numeric. Qed.
