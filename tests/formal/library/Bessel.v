(* From the series: I is positive and satisfies the recurrence, which bounds its ratios. *)
From Library Require Export Gamma.

Lemma bessel_term_pos nu x m : -1 < nu -> 0 < bessel_term nu x m.
Proof. intro. pose proof (pos_INR m). unfold bessel_term. sign. Qed.

Lemma bessel_term_next nu x m : -1 < nu -> 0 < x ->
  bessel_term nu x (S m) = bessel_term nu x m * (x ^ 2 / 4 / (INR m + 1) / (INR m + nu + 1)).
Proof.
  intros. pose proof (pos_INR m). unfold bessel_term. rewrite fact_simpl, mult_INR, S_INR.
  replace (2 * (INR m + 1) + nu) with (2 * INR m + nu + 1 + 1) by ring.
  replace (INR m + 1 + nu + 1) with (INR m + nu + 1 + 1) by ring.
  rewrite (Gamma_succ (INR m + nu + 1)), !(Rpower_plus _ 1), Rpower_1 by sign. algebra.
Qed.

Lemma bessel_term_order nu x m : -1 < nu -> 0 < x ->
  bessel_term (nu + 1) x m = bessel_term nu x m * (x / 2 / (INR m + nu + 1)).
Proof.
  intros. pose proof (pos_INR m). unfold bessel_term. rewrite <- !Rplus_assoc.
  rewrite (Gamma_succ (INR m + nu + 1)), (Rpower_plus _ 1), Rpower_1 by sign. algebra.
Qed.

Lemma bessel_converges nu x : -1 < nu -> 0 < x -> ex_series (bessel_term nu x).
Proof.
  intros Hnu Hx. pose proof (fun m => bessel_term_pos nu x m Hnu) as Hpos.
  apply ex_series_Rabs, ex_series_DAlembert with (x ^ 2 / 4 * 0 * 0); [lra | | ].
  - intro m. specialize (Hpos m). lra.
  - apply is_lim_seq_ext with (fun m => x ^ 2 / 4 * / (INR m + 1) * / (INR m + (nu + 1))).
    + intro m. specialize (Hpos m). pose proof (pos_INR m).
      rewrite bessel_term_next, Rabs_pos_eq by sign. algebra.
    + apply is_lim_seq_mult'; [apply (is_lim_seq_scal_l _ _ 0) | ]; apply inverse_vanishes; lra.
Qed.

Lemma besseli_above nu x n : -1 < nu -> 0 < x -> sum_f_R0 (bessel_term nu x) n <= besseli nu x.
Proof.
  intros Hnu Hx. apply sum_incr.
  - now apply is_series_Reals, Series_correct, bessel_converges.
  - intro. now apply Rlt_le, bessel_term_pos.
Qed.

Lemma besseli_pos nu x : -1 < nu -> 0 < x -> 0 < besseli nu x.
Proof.
  intros Hnu Hx. generalize (besseli_above nu x 0 Hnu Hx) (bessel_term_pos nu x 0 Hnu). simpl. lra.
Qed.
#[export] Hint Extern 1 (0 < besseli _ _) => apply besseli_pos; [lra | positive] : signs.

Lemma besseli_recurrence nu x : 0 < nu -> 0 < x ->
  besseli (nu - 1) x = 2 * nu / x * besseli nu x + besseli (nu + 1) x.
Proof.
  intros Hnu Hx. unfold besseli.
  assert (Hlower : forall m, bessel_term (nu - 1) x m = bessel_term nu x m * 2 * (INR m + nu) / x).
  { intro m. pose proof (pos_INR m). replace nu with (nu - 1 + 1) at 2 by ring.
    rewrite bessel_term_order by lra. algebra. }
  rewrite (Series_incr_1 (bessel_term (nu - 1) x)), (Series_incr_1 (bessel_term nu x))
    by (apply bessel_converges; lra).
  rewrite (Series_ext _ (fun m => 2 * nu / x * bessel_term nu x (S m) + bessel_term (nu + 1) x m)).
  - rewrite Series_plus, Series_scal_l, Hlower; [simpl; algebra | | apply bessel_converges; lra].
    apply (ex_series_scal_l (2 * nu / x) (fun m => bessel_term nu x (S m))).
    apply -> (ex_series_incr_1 (bessel_term nu x)). apply bessel_converges; lra.
  - intro m. pose proof (pos_INR m).
    rewrite Hlower, bessel_term_next, bessel_term_order, S_INR by lra. algebra.
Qed.

(* Two turns of the recurrence, whose remainder is positive, bound the ratio on both sides. *)
Lemma bessel_ratio_bounds d : 0 < d ->
  (d + 2) / (d + 3) < sqrt d * besseli (d / 2) (sqrt d) / besseli (d / 2 - 1) (sqrt d) < 1.
Proof.
  intro Hd. assert (Hk : 0 < sqrt d) by sign. pose proof (sqrt_sqrt d ltac:(lra)) as E.
  pose proof (besseli_recurrence (d / 2 + 1) (sqrt d) ltac:(lra) Hk) as Hnext.
  replace (d / 2 + 1 - 1) with (d / 2) in Hnext by ring.
  rewrite besseli_recurrence, Hnext by lra.
  assert (Ha : 0 < besseli (d / 2 + 1) (sqrt d)) by sign.
  assert (Hb : 0 < besseli (d / 2 + 1 + 1) (sqrt d)) by sign.
  revert Ha Hb. generalize (besseli (d / 2 + 1) (sqrt d)) (besseli (d / 2 + 1 + 1) (sqrt d)).
  revert Hk E. generalize (sqrt d). intros k Hk <- a b Ha Hb.
  pose (total := (k * k + 3) * a + k * b). assert (0 < total) by (unfold total; sign).
  replace (k * _ / _) with (1 - a / total) by (unfold total; algebra).
  assert (0 < a / total) by sign. assert (0 < k * b / (total * (k * k + 3))) by sign.
  replace ((k * k + 2) / _) with (1 - a / total - k * b / (total * (k * k + 3)))
    by (unfold total; algebra).
  lra.
Qed.

(* Once each term is at most half the last, the tail is at most twice its first term. *)
Lemma besseli_below nu x n : -1 < nu -> 0 < x -> x ^ 2 <= 2 * (INR n + 2) * (INR n + nu + 2) ->
  besseli nu x <= sum_f_R0 (bessel_term nu x) n + 2 * bessel_term nu x (S n).
Proof.
  intros Hnu Hx Hn. pose proof (pos_INR n). unfold besseli.
  rewrite (Series_incr_n _ (S n)) by (try apply bessel_converges; auto; lia).
  apply Rplus_le_compat_l. set (first := bessel_term nu x (S n)).
  assert (Hgeom : is_series (fun k => first * (/ 2) ^ k) (2 * first)).
  { replace (2 * first) with (first * / (1 - / 2)) by algebra.
    apply (is_series_scal_l first (fun k => (/ 2) ^ k)), is_series_geom. rewrite Rabs_pos_eq; lra. }
  rewrite <- (is_series_unique _ _ Hgeom). apply Series_le; [ | eexists; exact Hgeom].
  intro k. split; [now apply Rlt_le, bessel_term_pos | ].
  induction k; [rewrite Nat.add_0_r; unfold first; simpl; lra | ].
  rewrite Nat.add_succ_r, bessel_term_next, plus_INR, S_INR by easy.
  pose proof (bessel_term_pos nu x (S n + k) Hnu). pose proof (pos_INR k).
  assert (x ^ 2 / 4 / (INR n + 1 + INR k + 1) / (INR n + 1 + INR k + nu + 1) <= / 2).
  { apply Rle_div_l, Rle_div_l; nra. }
  change ((/ 2) ^ S k) with (/ 2 * (/ 2) ^ k). nra.
Qed.

(* The terms after the first, nested so that interval arithmetic can add them up. *)
Fixpoint nested (nu x m last : R) (n : nat) : R :=
  match n with
  | O => last
  | S k => 1 + x ^ 2 / 4 / (m + 1) / (m + nu + 1) * nested nu x (m + 1) last k
  end.

Lemma nested_sum nu x last n : -1 < nu -> 0 < x -> forall m,
  bessel_term nu x m * nested nu x (INR m) last (S n) =
  sum_f_R0 (fun k => bessel_term nu x (m + k)) n + last * bessel_term nu x (m + S n).
Proof.
  intros Hnu Hx. induction n; intro m.
  - cbn [nested sum_f_R0]. rewrite Nat.add_0_r, Nat.add_1_r, bessel_term_next by easy. ring.
  - rewrite decomp_sum, Nat.add_0_r, (Nat.add_succ_r m (S n)) by lia. cbn [pred].
    rewrite (sum_eq _ (fun k => bessel_term nu x (S m + k))) by (intros; f_equal; lia).
    rewrite Rplus_assoc. change (S (m + S n)) with (S m + S n)%nat.
    rewrite <- IHn, bessel_term_next, S_INR by easy. cbn [nested]. ring.
Qed.

Lemma besseli_between nu x n : -1 < nu -> 0 < x -> x ^ 2 <= 2 * (INR n + 2) * (INR n + nu + 2) ->
  let first := Rpower (x / 2) nu / Gamma (nu + 1) in
  first * nested nu x 0 0 (S n) <= besseli nu x <= first * nested nu x 0 2 (S n).
Proof.
  intros Hnu Hx Hn first. replace first with (bessel_term nu x 0).
  - rewrite !(nested_sum nu x _ n Hnu Hx 0), Rmult_0_l, Rplus_0_r.
    split; [now apply besseli_above | now apply besseli_below].
  - unfold bessel_term, first. simpl. now rewrite Rmult_0_r, !Rplus_0_l, Rmult_1_l.
Qed.
