(* Integrals from antiderivatives. *)
From Library Require Export Limits.

Lemma proper_integral (F f : R -> R) a b value :
  (forall x, Rmin a b <= x <= Rmax a b -> is_derive F x (f x) /\ continuous f x) ->
  F b - F a = value -> is_RInt f a b value.
Proof. intros H <-. apply (is_RInt_derive F f); intros; now apply H. Qed.

Lemma improper_integral (F f : R -> R) (inside : R -> Prop) low high
  {low_filter : Filter low} {high_filter : Filter high} (la lb : R) :
  low inside -> high inside ->
  (forall a b x, inside a -> inside b -> Rmin a b <= x -> inside x) ->
  (forall x, inside x -> is_derive F x (f x) /\ continuous f x) ->
  tends F low la -> tends F high lb -> is_RInt_gen f low high (lb - la).
Proof.
  intros Hlow Hhigh Hconvex HF Ha Hb.
  apply filterlimi_lim_ext_loc with (fun ab => F (snd ab) - F (fst ab)).
  - apply (Filter_prod _ _ _ _ _ Hlow Hhigh). intros a b ? ?.
    apply (proper_integral F); [ | reflexivity]. intros x [? _]. apply HF, (Hconvex a b); auto.
  - eapply (filterlim_comp_2 (fun ab => F (snd ab)) (fun ab => - F (fst ab)) Rplus);
      [ | | apply (filterlim_plus (V := R_NormedModule) lb (- la))].
    + eapply filterlim_comp; [apply filterlim_snd | exact Hb].
    + eapply filterlim_comp; [ | apply (filterlim_opp (V := R_NormedModule) la)].
      eapply filterlim_comp; [apply filterlim_fst | exact Ha].
Qed.

Lemma half_line_integral (F f : R -> R) (a limit value : R) :
  (forall x, a <= x -> is_derive F x (f x) /\ continuous f x) ->
  tends F (Rbar_locally p_infty) limit -> limit - F a = value ->
  is_RInt_gen f (at_point a) (Rbar_locally p_infty) value.
Proof.
  intros HF Hl <-. apply (improper_integral F f (fun x => a <= x) _ _); auto.
  - apply Rle_refl.
  - exists a. intros. lra.
  - intros u v x. apply Rmin_case; lra.
  - intros P HP. exact (locally_singleton _ _ HP).
Qed.

Lemma line_integral (F f : R -> R) (la lb value : R) :
  (forall x, is_derive F x (f x) /\ continuous f x) ->
  tends F (Rbar_locally m_infty) la -> tends F (Rbar_locally p_infty) lb -> lb - la = value ->
  is_RInt_gen f (Rbar_locally m_infty) (Rbar_locally p_infty) value.
Proof.
  intros HF Ha Hb <-. apply (improper_integral F f (fun _ => True) _ _); auto; now exists 0.
Qed.
