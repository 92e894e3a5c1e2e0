From Library Require Import Tactics.
From Statements Require Import foundations_von_mises_fisher.

Ltac gamma_step a := write Gamma (a + 1); rewrite (Gamma_succ a) by lra; write Gamma a.

Ltac enclose nu x n :=
  generalize (besseli_between nu x n ltac:(lra) ltac:(sign) ltac:(simpl; interval));
  cbv zeta; rewrite ?Rplus_0_l, ?Gamma_2, ?Gamma_1; cbn [nested]; generalize (besseli nu x).

Lemma half_order_terms m : let c := bessel_term (-1 / 2) 1 0 in
  bessel_term (-1 / 2) 1 m = c / INR (fact (2 * m)) /\
  bessel_term (1 / 2) 1 m = c / INR (fact (S (2 * m))).
Proof.
  intro c. assert (even : bessel_term (-1 / 2) 1 m = c / INR (fact (2 * m))).
  { induction m; [unfold c; simpl; algebra | ]. pose proof (pos_INR m).
    replace (2 * S m)%nat with (S (S (2 * m))) by lia.
    rewrite bessel_term_next, IHm, !fact_simpl, !mult_INR, !S_INR, mult_INR by lra.
    simpl (INR 2). algebra. }
  split; [exact even | ]. pose proof (pos_INR m). replace (1 / 2) with (-1 / 2 + 1) by lra.
  rewrite bessel_term_order, even, fact_simpl, mult_INR, S_INR, mult_INR by lra.
  simpl (INR 2). algebra.
Qed.

(* The two series are the even and the odd terms of the exponential's. *)
Lemma half_orders s : s ^ 2 = 1 ->
  besseli (-1 / 2) 1 + s * besseli (1 / 2) 1 = bessel_term (-1 / 2) 1 0 * exp s.
Proof.
  intro Hs. set (c := bessel_term (-1 / 2) 1 0). apply Rbar_finite_eq.
  pose (partial nu := sum_f_R0 (bessel_term nu 1)).
  assert (Hpartial : forall nu, -1 < nu -> is_lim_seq (partial nu) (besseli nu 1)).
  { intros. apply is_lim_seq_Reals, is_series_Reals, Series_correct, bessel_converges; lra. }
  transitivity (Lim_seq (fun n => partial (-1 / 2) n + s * partial (1 / 2) n)).
  - symmetry. apply is_lim_seq_unique, is_lim_seq_plus', is_lim_seq_mult';
      first [apply Hpartial; lra | apply is_lim_seq_const].
  - apply is_lim_seq_unique, is_lim_seq_ext with (fun n => c * E1 s (S (2 * n))).
    + assert (even : forall n, s ^ (2 * n) = 1) by (intro; now rewrite pow_mult, Hs, pow1).
      unfold partial, E1. induction n.
      * destruct (half_order_terms 0) as [_ odd]. simpl. rewrite odd. fold c. simpl. algebra.
      * destruct (half_order_terms (S n)) as [first second]. rewrite !(tech5 _ n), first, second.
        rewrite tech5. replace (2 * S n)%nat with (S (S (2 * n))) at 1 by lia. rewrite tech5.
        rewrite !Rmult_plus_distr_l, IHn. replace (S (S (2 * n))) with (2 * S n)%nat by lia.
        rewrite <- (tech_pow_Rmult s (2 * S n)), even. fold c. algebra.
    + apply is_lim_seq_mult'; [apply is_lim_seq_const | ].
      apply (is_lim_seq_subseq (E1 s) _ (fun n => S (2 * n))); [ | apply is_lim_seq_Reals, E1_cvg].
      apply eventually_subseq. intro. lia.
Qed.

Theorem vmf_mean__normaliser : Statement.vmf_mean__normaliser.
Proof. start. replace (1 / 2) with (/ 2) by lra. equal_logs. Qed.

Theorem vmf_mean__derivative : Statement.vmf_mean__derivative.
Proof.
  start. gamma_step (m + 1). unfold Rpower.
  write exp ((1 + nu + 2 * m) * ln (1 / 2 * kappa) + ln (1 / 2 * kappa)).
  rewrite exp_plus, exp_ln by lra. algebra.
Qed.

Theorem lemma_8__term_ratio : Statement.lemma_8__term_ratio.
Proof.
  start. gamma_step (m + 1 / 2 * d). replace (d + 2 * m) with (2 * (m + 1 / 2 * d)) by lra.
  replace (1 / 2) with (/ 2) by lra. equal_logs.
Qed.

Theorem lemma_8__shifted_ratio : Statement.lemma_8__shifted_ratio.
Proof.
  start. gamma_step (m + 1). replace (2 + 2 * m) with (2 * (m + 1)) by lra.
  replace (1 / 2) with (/ 2) by lra. equal_logs.
Qed.

Theorem lemma_8__first_terms : Statement.lemma_8__first_terms.
Proof. start. gamma_step (1 / 2 * d). replace (1 / 2) with (/ 2) by lra. equal_logs. Qed.

Theorem lemma_8__ratio : Statement.lemma_8__ratio.
Proof. inequality. Qed.

Theorem lemma_8__recurrence : Statement.lemma_8__recurrence.
Proof. start. order (nu - 1). order (nu + 1). rewrite besseli_recurrence by easy. algebra. Qed.

Theorem lemma_8__lower : Statement.lemma_8__lower.
Proof.
  start. order (d / 2). order (d / 2 - 1). rewrite (Rplus_comm 3), (Rplus_comm 2).
  from (bessel_ratio_bounds d ltac:(lra)).
Qed.

Theorem lemma_8__upper : Statement.lemma_8__upper.
Proof. start. order (d / 2). order (d / 2 - 1). from (bessel_ratio_bounds d ltac:(lra)). Qed.

Theorem lemma_8__two_thirds : Statement.lemma_8__two_thirds.
Proof.
  start. order (d / 2). order (d / 2 - 1). assert (2 / 3 < (d + 2) / (d + 3)) by compare.
  from (bessel_ratio_bounds d ltac:(lra)).
Qed.

Theorem lemma_8__limit : Statement.lemma_8__limit.
Proof. start. through inverse_tends (fun u => (2 * u + 1) / (3 * u + 1)). Qed.

Theorem lemma_8__dimension_one : Statement.lemma_8__dimension_one.
Proof.
  start. generalize (half_orders 1 ltac:(lra)) (half_orders (- (1)) ltac:(lra)).
  pose proof (bessel_term_pos (-1 / 2) 1 0 ltac:(lra)). set (c := bessel_term _ _ _) in *. intros.
  replace (besseli (-1 / 2) 1) with (c * cosh 1) by (unfold cosh; lra).
  replace (besseli (1 / 2) 1) with (c * sinh 1) by (unfold sinh; lra). unfold tanh. algebra.
Qed.

Theorem lemma_8__dimension_two : Statement.lemma_8__dimension_two.
Proof.
  start. enclose 0 (sqrt 2) 8%nat. intros ? ?. enclose 1 (sqrt 2) 8%nat. intros. interval.
Qed.

Theorem lemma_8__higher_dimensions : Statement.lemma_8__higher_dimensions.
Proof. inequality. Qed.

Theorem lemma_9__log_ratio : Statement.lemma_9__log_ratio.
Proof. identity. Qed.

Theorem lemma_9__needs_one_kappa : Statement.lemma_9__needs_one_kappa.
Proof.
  start. enclose 0 1 4%nat. intros ? ?. enclose 1 1 4%nat. intros ? ?.
  enclose 0 10 12%nat. intros. apply Rminus_lt. interval.
Qed.

Theorem lemma_8__small_kappa : Statement.lemma_8__small_kappa.
Proof.
  start. order (d / 2). order (d / 2 - 1). rewrite besseli_recurrence by lra.
  gap (besseli (d / 2 + 1) 1 / besseli (d / 2) 1).
Qed.

Theorem lemma_8__large_kappa : Statement.lemma_8__large_kappa.
Proof.
  start. order (d / 2). order (d / 2 - 1). rewrite besseli_recurrence by lra.
  order (d / 2 + 1 - 1). rewrite besseli_recurrence by lra.
  assert (Ha : 0 < besseli (d / 2 + 1) d) by sign.
  assert (Hb : 0 < besseli (d / 2 + 1 + 1) d) by sign.
  revert Ha Hb. generalize (besseli (d / 2 + 1) d) (besseli (d / 2 + 1 + 1) d). intros. compare.
Qed.
