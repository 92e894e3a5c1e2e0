(* Euler's limit converges to a positive number, and satisfies the recurrence. *)
From Library Require Export Calculus.

Lemma rising_pos x n : 0 < x -> 0 < rising x n.
Proof. intro. induction n; cbn [rising]; sign. Qed.
#[local] Hint Extern 1 (0 < rising _ _) => apply rising_pos; positive : signs.

Lemma euler_pos x n : 0 < x -> 0 < euler x n.
Proof. intro. unfold euler. sign. Qed.

Lemma euler_step x n : 0 < x -> let m := INR n + 1 in
  ln (euler x (S n)) = ln (euler x n) + x * ln ((m + 1) / m) - ln ((m + x) / m).
Proof.
  intros Hx m. assert (0 < m) by (unfold m; sign).
  unfold euler, Rpower. cbn [rising]. rewrite fact_simpl, mult_INR, !S_INR. fold m.
  rewrite !ln_div, !ln_mult, !ln_exp, (Rplus_comm x m) by sign. ring.
Qed.

Lemma inverse_vanishes c : 0 < c -> is_lim_seq (fun n => / (INR n + c)) 0.
Proof.
  intro. apply (is_lim_seq_inv _ p_infty); [ | discriminate].
  eapply is_lim_seq_plus; [apply is_lim_seq_INR | apply is_lim_seq_const | reflexivity].
Qed.

(* The logarithm is caught between a rising and a falling sequence. *)
Lemma euler_converges x : 0 < x -> exists l, is_lim_seq (euler x) (exp l).
Proof.
  intro Hx. pose (shifted c n := ln (euler x n) + c * / (INR n + 1)).
  assert (Hc : forall c, is_lim_seq (fun n => c * / (INR n + 1)) 0).
  { intro c. rewrite <- (Rmult_0_r c). apply (is_lim_seq_scal_l _ c 0), inverse_vanishes. lra. }
  destruct (ex_lim_seq_adj (shifted (- x)) (shifted (2 * x ^ 2))) as [[l Hl] _].
  1, 2: intro n; unfold shifted; rewrite euler_step, S_INR by sign;
    assert (Hm : 1 <= INR n + 1) by (generalize (pos_INR n); lra);
    set (m := INR n + 1) in *.
  - generalize (ln_above ((m + 1) / m) ltac:(sign)) (ln_tangent ((m + x) / m) ltac:(sign)).
    replace (1 - / ((m + 1) / m)) with (/ (m + 1)) by algebra.
    replace ((m + x) / m - 1) with (x / m) by algebra. nra.
  - generalize (ln_tangent ((m + 1) / m) ltac:(sign)) (ln_above ((m + x) / m) ltac:(sign)).
    replace ((m + 1) / m - 1) with (/ m) by algebra.
    assert (0 <= x ^ 2 * (m - 1 + 2 * x) / (m * (m + 1) * (m + x))) as E by sign.
    replace (1 - / ((m + x) / m)) with (x / m + 2 * x ^ 2 * (/ (m + 1) - / m)
      + x ^ 2 * (m - 1 + 2 * x) / (m * (m + 1) * (m + x))) by algebra. nra.
  - eapply is_lim_seq_ext; [ | apply (Hc (2 * x ^ 2 + x))]. intro. unfold shifted. ring.
  - exists (l + 0). apply is_lim_seq_ext with (fun n => exp (shifted (- x) n + x * / (INR n + 1))).
    + intro n. rewrite <- (exp_ln (euler x n)) by now apply euler_pos.
      f_equal. unfold shifted. ring.
    + apply is_lim_seq_continuous; [reg | ]. now apply is_lim_seq_plus'.
Qed.

Lemma Gamma_limit x : 0 < x -> is_lim_seq (euler x) (Gamma x).
Proof.
  intro H. destruct (euler_converges x H) as [l Hl].
  unfold Gamma. now rewrite (is_lim_seq_unique _ _ Hl).
Qed.

Lemma Gamma_pos x : 0 < x -> 0 < Gamma x.
Proof.
  intro H. destruct (euler_converges x H) as [l Hl].
  unfold Gamma. rewrite (is_lim_seq_unique _ _ Hl). apply exp_pos.
Qed.
#[export] Hint Extern 1 (0 < Gamma _) => apply Gamma_pos; positive : signs.

Lemma rising_shift x n : x * rising (x + 1) n = rising x n * (x + INR n + 1).
Proof.
  induction n; cbn [rising]; [simpl; ring | ]. rewrite <- Rmult_assoc, IHn, S_INR. ring.
Qed.

Lemma Gamma_succ x : 0 < x -> Gamma (x + 1) = x * Gamma x.
Proof.
  intro H. unfold Gamma at 1.
  rewrite (is_lim_seq_unique _ ((x - x ^ 2 * 0) * Gamma x)); [simpl; ring | ].
  apply is_lim_seq_ext with (fun n => (x - x ^ 2 * / (INR n + (x + 1))) * euler x n).
  - intro n. unfold euler. pose proof (pos_INR n). rewrite Rpower_plus, Rpower_1 by sign.
    replace (rising (x + 1) n) with (rising x n * (x + INR n + 1) / x)
      by (rewrite <- rising_shift; algebra).
    algebra.
  - apply is_lim_seq_mult'; [ | now apply Gamma_limit].
    apply is_lim_seq_minus'; [apply is_lim_seq_const | ].
    apply (is_lim_seq_scal_l _ _ 0), inverse_vanishes. lra.
Qed.

Lemma Gamma_1 : Gamma 1 = 1.
Proof.
  unfold Gamma. rewrite (Lim_seq_ext _ (fun _ => 1)), Lim_seq_const; [reflexivity | ].
  intro n. unfold euler. pose proof (pos_INR n). rewrite Rpower_1 by sign.
  replace (rising 1 n) with (INR (fact n) * (INR n + 1)); [algebra | clear].
  induction n; [simpl; ring | ]. cbn [rising]. rewrite <- IHn, fact_simpl, mult_INR, S_INR. ring.
Qed.

Lemma Gamma_2 : Gamma (1 + 1) = 1.
Proof. rewrite Gamma_succ, Gamma_1; lra. Qed.
