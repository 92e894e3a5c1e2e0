(* Limits, by continuity in a quantity that vanishes, or by l'Hopital's rule. *)
From Library Require Export Algebra.

Lemma near_right a (P : R -> Prop) : (forall x, a < x < a + 1 / 10 -> P x) -> at_right a P.
Proof.
  intro H. exists (mkposreal (1 / 10) ltac:(lra)). intros x Hx ?. apply H.
  apply Rabs_def2 in Hx. cbn in Hx. lra.
Qed.

Lemma near_left a (P : R -> Prop) : (forall x, a - 1 / 10 < x < a -> P x) -> at_left a P.
Proof.
  intro H. exists (mkposreal (1 / 10) ltac:(lra)). intros x Hx ?. apply H.
  apply Rabs_def2 in Hx. cbn in Hx. lra.
Qed.

Lemma beyond a (P : R -> Prop) : (forall x, a < x -> P x) -> Rbar_locally p_infty P.
Proof. now exists a. Qed.

Ltac nearby :=
  lazymatch goal with
  | |- at_right _ _ => apply near_right; intros ? [? ?]
  | |- at_left _ _ => apply near_left; intros ? [? ?]
  | |- Rbar_locally p_infty _ => apply (beyond 10); intros ? ?
  end; cbv beta.

Ltac smooth := apply (@ex_derive_continuous R_AbsRing R_NormedModule); auto_derive; sign.

Section Rules.
  Context {near : (R -> Prop) -> Prop} {is_filter : Filter near}.

  Lemma tends_through (u g f : R -> R) (a l : Rbar) :
    tends u near a -> tends g (Rbar_locally a) l -> near (fun x => g (u x) = f x) -> tends f near l.
  Proof.
    intros Hu Hg E. exact (filterlim_ext_loc _ _ E (filterlim_comp _ _ _ _ _ _ _ _ Hu Hg)).
  Qed.

  Lemma tends_continuous (u g f : R -> R) (a l : R) :
    tends u near a -> continuous g a -> g a = l -> near (fun x => g (u x) = f x) -> tends f near l.
  Proof. intros Hu Hg <-. now apply (tends_through u g f a). Qed.

  Lemma tends_product (f g : R -> R) (a b : R) :
    tends f near a -> tends g near b -> tends (fun x => f x * g x) near (a * b).
  Proof.
    intros Hf Hg. apply (filterlim_comp_2 _ _ _ Hf Hg), (filterlim_mult (K := R_AbsRing)).
  Qed.

  Lemma tends_sum (f g : R -> R) (a b : R) :
    tends f near a -> tends g near b -> tends (fun x => f x + g x) near (a + b).
  Proof.
    intros Hf Hg. apply (filterlim_comp_2 _ _ _ Hf Hg), (filterlim_plus (V := R_NormedModule)).
  Qed.

  Lemma tends_squeezed (u f : R -> R) (l c : R) :
    tends u near 0 -> near (fun x => Rabs (f x - l) <= c * u x) -> tends f near l.
  Proof.
    intros Hu H. apply (filterlim_le_le (fun x => l - c * u x) f (fun x => l + c * u x)).
    - revert H. apply filter_imp. intros x. apply Rabs_le_between'.
    - apply (tends_continuous u (fun y => l - c * y) _ 0); [easy | smooth | ring | ].
      now apply filter_forall.
    - apply (tends_continuous u (fun y => l + c * y) _ 0); [easy | smooth | ring | ].
      now apply filter_forall.
  Qed.

  (* f grows without bound if it is at least a constant over a positive quantity that vanishes. *)
  Lemma tends_unbounded (u f : R -> R) (c : R) :
    tends u near 0 -> 0 < c -> near (fun x => 0 < u x /\ c <= f x * u x) -> tends f near p_infty.
  Proof.
    intros Hu Hc H P [M HM]. pose proof (Rle_abs M). pose proof (Rabs_pos M).
    assert (Hsmall : near (fun x => u x < c / (Rabs M + 1))).
    { apply (Hu (fun y => y < c / (Rabs M + 1))), open_lt. sign. }
    generalize (filter_and _ _ H Hsmall). unfold filtermap. apply filter_imp.
    intros x [[? ?] Hx]. apply HM. apply Rlt_div_r in Hx; nra.
  Qed.
End Rules.

Lemma tends_right a : tends (fun x => x) (at_right a) a.
Proof. intros P. apply filter_le_within. Qed.

Lemma tends_left a : tends (fun x => x) (at_left a) a.
Proof. intros P. apply filter_le_within. Qed.

Lemma inverse_tends : tends (fun x => / x) (Rbar_locally p_infty) 0.
Proof. now apply (filterlim_Rbar_inv p_infty). Qed.

Lemma root_tends (u : R -> R) near {is_filter : Filter near} :
  tends u near 0 -> tends (fun x => sqrt (u x)) near 0.
Proof.
  intro H. apply (tends_continuous u sqrt _ 0 0 H (continuous_sqrt 0) sqrt_0).
  now apply filter_forall.
Qed.

Lemma inverse_root_tends : tends (fun x => sqrt (/ x)) (Rbar_locally p_infty) 0.
Proof. apply (root_tends _ _ inverse_tends). Qed.

Lemma inverse_log_tends : tends (fun x => / ln x) (Rbar_locally p_infty) 0.
Proof.
  apply (tends_through ln _ _ p_infty _ is_lim_ln_p inverse_tends). now apply filter_forall.
Qed.

(* The function is g of the quantity whose limit is [known], and g is continuous. *)
Ltac through known g :=
  apply (tends_continuous _ g _ _ _ known);
  autounfold with notions;
  [smooth | cbv beta; rewrite ?Rmult_0_r, ?Rplus_0_r; try evaluate | nearby; try equal].

Ltac by_continuity :=
  lazymatch goal with
  | |- tends ?f (at_right ?a) _ => through (tends_right a) f
  | |- tends ?f (at_left ?a) _ => through (tends_left a) f
  end.

(* For l + b / x and l + b / (1 + x), at infinity. *)
Ltac rational_limit :=
  lazymatch goal with
  | |- tends ?f _ (Finite ?l) =>
      first
        [ solve [through inverse_tends (fun u => l + (f 1 - l) * u)]
        | solve [through inverse_tends (fun u => l + 2 * (f 1 - l) * u / (1 + u))] ]
  end.

Lemma hopital (f h quotient : R -> R) n (l : R) :
  f 0 = 0 -> (forall x, 0 <= x <= 1 / 10 -> is_derive f x (INR (S n) * x ^ n * h x)) ->
  continuous h 0 -> h 0 = l -> (forall x, 0 < x < 1 / 10 -> quotient x = f x / x ^ S n) ->
  tends quotient (at_right 0) l.
Proof.
  intros H0 Hf Hh <- E P HP. destruct (Hh P HP) as [eps Heps].
  assert (Hnear : at_right 0 (fun x => 0 < x < 1 / 10 /\ x < eps)).
  { apply filter_and; [nearby; lra | apply filter_le_within, open_lt, cond_pos]. }
  revert Hnear. unfold filtermap. apply filter_imp. intros x [[? ?] ?].
  destruct (mean_value (fun y => f y - quotient x * y ^ S n)
    (fun y => INR (S n) * y ^ n * h y - quotient x * (INR (S n) * 1 * y ^ n)) 0 x)
    as (c & [? ?] & Hc); [lra | | ].
  - intros y ?. apply (is_derive_minus f (fun y => quotient x * y ^ S n)); [apply Hf; lra | ].
    apply is_derive_scal, (is_derive_pow (fun y => y)), (is_derive_id y).
  - replace (quotient x) with (h c).
    + apply Heps, Rabs_def1; cbn; lra.
    + assert (0 < INR (S n)) by (apply lt_0_INR; lia).
      assert (0 < INR (S n) * c ^ n * x) by sign.
      replace (f x) with (quotient x * x ^ S n) in Hc by (rewrite E by lra; algebra).
      rewrite H0, (pow_i (S n)) in Hc by lia. nra.
Qed.

(* The function is f x / x^(n + 1), where f vanishes at 0 and has slope (n + 1) x^n h x. *)
Ltac by_hopital f h n :=
  apply (hopital f h _ n); autounfold with notions;
  [ evaluate | intros ? [? ?]; auto_derive; [sign | simpl INR; equal] | smooth | evaluate
  | intros ? [? ?]; equal ].
