(* The scalar inequalities that several chapters use. *)
From Library Require Export Opening.

Definition psi (l : R) : R := - l - ln (1 - l).
#[export] Hint Unfold psi : notions.

Lemma fan l u : 0 <= l < 1 -> -1 <= u -> l * u - psi l * u ^ 2 <= ln (1 + l * u).
Proof.
  intros [? ?] ?. unfold psi.
  anchored l 0 (fun l => l ^ 2 * u ^ 2 * (1 + u) / ((1 - l) * (1 + l * u))).
  assert (0 < 1 + t * u) by nra. rewrite <- Rpow_mult_distr. sign.
Qed.

Lemma psi_above l : 0 <= l < 1 -> l ^ 2 / 2 <= psi l.
Proof. intros [? ?]. unfold psi. anchored l 0 (fun l => l ^ 2 / (1 - l)). sign. Qed.

Lemma psi_below l s : 0 <= l < 1 -> s <= l -> psi s <= s ^ 2 / (2 * (1 - l)).
Proof.
  intros [? ?] ?. unfold psi. anchored s 0 (fun s => s * (l - s) / ((1 - l) * (1 - s))).
  all: gap (t ^ 2 * (l - t) / ((1 - l) * (1 - t))).
Qed.

Lemma sinh_nonneg x : 0 <= x -> 0 <= sinh x.
Proof. intro. unfold sinh. generalize (exp_le (- x) x). lra. Qed.

Lemma sinh_below x : 0 <= x -> sinh x <= x * cosh x.
Proof.
  intro. anchored x 0 (fun x => x * sinh x). pose proof (sinh_nonneg t ltac:(lra)). sign.
Qed.

Lemma log_cosh x : ln (cosh x) <= x ^ 2 / 2.
Proof.
  anchored x 0 (fun x => (x * cosh x - sinh x) / cosh x).
  - pose proof (sinh_below t ltac:(lra)). sign.
  - pose proof (sinh_below (- t) ltac:(lra)). gap ((- t * cosh (- t) - sinh (- t)) * - t / cosh t).
Qed.

Lemma exp_quadratic_left x : x <= 0 -> exp x <= 1 + x + x ^ 2 / 2.
Proof. intro. anchored x 0 (fun x => 1 + x - exp x). pose proof (exp_tangent t). nra. Qed.

Lemma am_gm a b r : 0 <= a -> 0 <= b -> r ^ 2 = 4 * a * b -> r <= a + b.
Proof. intros. pose proof (pow2_ge_0 (a - b)). apply root_above; nra. Qed.

(* The right side is a + b + c, and the left is c plus twice the geometric mean of a and b. *)
Ltac means a b :=
  lazymatch goal with
  | |- ?l <= ?r =>
      enough (l - (r - a - b) <= a + b) by lra; apply am_gm; [sign | sign | equal]
  end.

Lemma exp_above_tangent a x : exp a * (1 + x - a) <= exp x.
Proof. scaled (exp a) (exp_tangent (x - a)). Qed.
