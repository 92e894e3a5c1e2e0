(* The Gaussian integral, and from it the normal law's moments and generating function. *)
From Library Require Export Integrals.

Definition area (x : R) : R := RInt (fun t => exp (- t ^ 2)) 0 x.

Ltac integrable := apply (ex_RInt_continuous (V := R_CompleteNormedModule)); intros; smooth.

Lemma area_derive x : is_derive area x (exp (- x ^ 2)).
Proof.
  apply (is_derive_RInt (fun t => exp (- t ^ 2)) area 0); [ | smooth].
  apply filter_forall. intro. apply (RInt_correct (V := R_CompleteNormedModule)). integrable.
Qed.
#[local] Instance area_diff : UnaryDiff area := Build_UnaryDiff _ _ area_derive.

Lemma erf_derive x : is_derive erf x (2 / sqrt PI * exp (- x ^ 2)).
Proof. apply (is_derive_scal area), area_derive. Qed.
#[export] Instance erf_diff : UnaryDiff erf := Build_UnaryDiff _ _ erf_derive.

(* The square of the area and this integral have a constant sum. *)
Definition rest (x : R) : R := RInt (fun t => exp (- x ^ 2 * (1 + t ^ 2)) / (1 + t ^ 2)) 0 1.

Lemma rest_derive x : is_derive rest x (- 2 * exp (- x ^ 2) * area x).
Proof.
  pose (f x t := exp (- x ^ 2 * (1 + t ^ 2)) / (1 + t ^ 2)).
  assert (D : forall u t, is_derive (fun u => f u t) u (- 2 * u * exp (- (u * u) * (1 + t * t)))).
  { intros. unfold f. auto_derive; [sign | equal]. }
  replace (- 2 * _ * _) with (RInt (fun t => Derive (fun u => f u t) x) 0 1).
  - apply (is_derive_RInt_param f).
    + apply filter_forall. intros. eexists. apply D.
    + intros t _. eapply continuity_2d_pt_ext; [intros; symmetry; apply is_derive_unique, D | ].
      repeat first
        [ apply continuity_2d_pt_const | apply continuity_2d_pt_id1 | apply continuity_2d_pt_id2
        | apply (continuity_1d_2d_pt_comp exp); [reg | ]
        | apply continuity_2d_pt_opp | apply continuity_2d_pt_plus | apply continuity_2d_pt_mult ].
    + apply filter_forall. intro. unfold f. integrable.
  - apply is_RInt_unique.
    apply is_RInt_ext with (fun t => - 2 * exp (- x ^ 2) * x * exp (- (x * t) ^ 2)).
    + intros t _. etransitivity; [ | symmetry; apply is_derive_unique, D].
      write exp (- x ^ 2 + - (x * t) ^ 2). rewrite exp_plus. equal.
    + apply (proper_integral (fun t => - 2 * exp (- x ^ 2) * area (x * t))).
      * split; [auto_derive; [sign | equal] | smooth].
      * rewrite Rmult_1_r, Rmult_0_r. unfold area. rewrite RInt_point. cbn. ring.
Qed.
#[local] Instance rest_diff : UnaryDiff rest := Build_UnaryDiff _ _ rest_derive.

Lemma area_and_rest x : 0 < x -> area x ^ 2 + rest x = PI / 4.
Proof.
  intro H. destruct (mean_value (fun x => area x ^ 2 + rest x) (fun _ => 0) 0 x H) as (_ & _ & E).
  - intros. auto_derive; [sign | equal].
  - assert (area 0 = 0) by apply (RInt_point 0 (V := R_CompleteNormedModule)).
    enough (rest 0 = PI / 4) by nra. apply is_RInt_unique, (proper_integral atan).
    + split; [auto_derive; [sign | write exp 0; equal] | smooth].
    + rewrite atan_1, atan_0. ring.
Qed.

Lemma exp_tail x : 0 < x -> exp (- x) <= / x.
Proof. intro. rewrite exp_Ropp. apply Rinv_le_contravar; [lra | from (exp_tangent x)]. Qed.

Lemma rest_small x : 1 < x -> Rabs (rest x) <= / x.
Proof.
  intro. replace (/ x) with ((1 - 0) * / x) by ring.
  apply abs_RInt_le_const; [lra | integrable | intros t _].
  pose proof (pow2_ge_0 t). rewrite Rabs_pos_eq by sign. apply Rle_div_l; [lra | ].
  assert (0 < / x) by sign. apply Rle_trans with (exp (- x)); [ | from (exp_tail x ltac:(lra))].
  apply exp_le. assert (x <= x ^ 2) by nra. nra.
Qed.

Lemma erf_tends : tends erf (Rbar_locally p_infty) 1.
Proof.
  pose proof PI_RGT_0.
  assert (Hrest : tends rest (Rbar_locally p_infty) 0).
  { apply (tends_squeezed _ _ _ 1 inverse_tends). nearby.
    rewrite Rminus_0_r, Rmult_1_l. apply rest_small. lra. }
  through Hrest (fun r => 2 / sqrt PI * sqrt (PI / 4 - r)); [equal_squares | ].
  rewrite <- (area_and_rest x) by lra. write sqrt (area x ^ 2). rewrite sqrt_pow2; [easy | ].
  apply RInt_ge_0; [lra | integrable | intros; sign].
Qed.

Lemma erf_odd x : erf (- x) = - erf x.
Proof.
  assert (erf 0 = 0) by (unfold erf; rewrite RInt_point; cbn; ring).
  destruct (MVT_gen (fun x => erf (- x) + erf x) 0 x (fun _ => 0)) as (_ & _ & E).
  - intros. auto_derive; [sign | equal].
  - intros. apply continuity_pt_filterlim. change (continuous (fun x => erf (- x) + erf x) x0).
    smooth.
  - rewrite Ropp_0 in E. lra.
Qed.

Lemma tends_mirrored (f : R -> R) (l : R) :
  tends (fun x => - f (- x)) (Rbar_locally p_infty) l -> tends f (Rbar_locally m_infty) (- l).
Proof.
  intro H.
  apply (tends_continuous (fun x => - f (- - x)) (fun y => - y) f l); [ | smooth | easy | ].
  - exact (filterlim_comp _ _ _ _ _ _ _ _ (filterlim_Rbar_opp m_infty) H).
  - apply filter_forall. intro. now rewrite !Ropp_involutive.
Qed.

Lemma erf_line_tends s c : 0 < s -> tends (fun x => erf (s * x + c)) (Rbar_locally p_infty) 1.
Proof.
  intro. apply (tends_through (fun x => s * x + c) erf _ p_infty); [ | apply erf_tends | ].
  - intros P [M HM]. exists ((M - c) / s). intros x Hx. apply HM. apply Rlt_div_l in Hx; lra.
  - now apply filter_forall.
Qed.

Lemma gaussian_integral (k a b : R) (f : R -> R) value :
  0 < a -> (forall z, f z = k * exp (b * z - a * z ^ 2 / 2)) ->
  k * sqrt 2 * sqrt PI / sqrt a * exp (b ^ 2 / (2 * a)) = value ->
  is_RInt_gen f (Rbar_locally m_infty) (Rbar_locally p_infty) value.
Proof.
  intros Ha Hf <-. pose (s := sqrt a / sqrt 2). assert (Hs : 0 < s) by (unfold s; sign).
  pose (half := k * sqrt 2 * sqrt PI / sqrt a * exp (b ^ 2 / (2 * a)) / 2).
  apply (line_integral (fun z => half * erf (s * z + - s * b / a)) f (- half) half).
  - intro z. split; [ | eapply continuous_ext; [intro; symmetry; apply Hf | smooth]].
    auto_derive; [sign | ]. rewrite Hf. unfold half.
    replace (b * z - _) with (b ^ 2 / (2 * a) + - (s * z + - s * b / a) ^ 2) by (unfold s; equal).
    rewrite exp_plus. unfold s. equal.
  - apply tends_mirrored. through (erf_line_tends s (s * b / a) Hs) (fun y => half * y).
    write erf (- (s * x + s * b / a)). rewrite erf_odd. ring.
  - through (erf_line_tends s (- s * b / a) Hs) (fun y => half * y).
  - unfold half. algebra.
Qed.

Lemma power_tail_tends n :
  (n <= 3)%nat -> tends (fun x => x ^ n * exp (- x ^ 2 / 2)) (Rbar_locally p_infty) 0.
Proof.
  intro Hn. apply (tends_squeezed _ _ _ 16 inverse_tends). nearby.
  rewrite Rminus_0_r, Rabs_pos_eq by sign. write exp (- (x ^ 2 / 4) + - (x ^ 2 / 4)).
  rewrite exp_plus. replace (16 * / x) with (x ^ 3 * (/ (x ^ 2 / 4) * / (x ^ 2 / 4))) by algebra.
  apply Rmult_le_compat; [sign | sign | apply Rle_pow; [lra | easy] | ].
  apply Rmult_le_compat; try apply exp_tail; sign.
Qed.

Lemma quartic_integral (c0 c1 c2 c3 c4 : R) (f : R -> R) value :
  (forall z, f z = (c0 + c1 * z + c2 * z ^ 2 + c3 * z ^ 3 + c4 * z ^ 4) * exp (- z ^ 2 / 2)) ->
  sqrt 2 * sqrt PI * (c0 + c2 + 3 * c4) = value ->
  is_RInt_gen f (Rbar_locally m_infty) (Rbar_locally p_infty) value.
Proof.
  intros Hf <-. pose (half := sqrt 2 * sqrt PI * (c0 + c2 + 3 * c4) / 2).
  pose (F c1 c3 z := half * erf (/ sqrt 2 * z + 0)
    + (- c1 - 2 * c3) * (z ^ 0 * exp (- z ^ 2 / 2)) + (- c2 - 3 * c4) * (z ^ 1 * exp (- z ^ 2 / 2))
    + - c3 * (z ^ 2 * exp (- z ^ 2 / 2)) + - c4 * (z ^ 3 * exp (- z ^ 2 / 2))).
  assert (HF : forall c1 c3, tends (F c1 c3) (Rbar_locally p_infty) half).
  { intros u v.
    replace half with (half * 1 + (- u - 2 * v) * 0 + (- c2 - 3 * c4) * 0 + - v * 0 + - c4 * 0)
      by ring.
    do 4 (apply tends_sum; [ | apply tends_product; [apply filterlim_const | ]];
      [ | apply power_tail_tends; lia]).
    apply tends_product; [apply filterlim_const | apply erf_line_tends; sign]. }
  apply (line_integral (F c1 c3) f (- half) half); [ | | apply HF | unfold half; algebra].
  - intro z. split; [ | eapply continuous_ext; [intro; symmetry; apply Hf | smooth]].
    unfold F, half. auto_derive; [sign | ]. rewrite Hf.
    replace (- ((/ sqrt 2 * z + 0) * _)) with (- z ^ 2 / 2) by equal. equal.
  - apply tends_mirrored. eapply filterlim_ext; [ | apply (HF (- c1) (- c3))].
    intro z. unfold F. replace (/ sqrt 2 * - z + 0) with (- (/ sqrt 2 * z + 0)) by ring.
    rewrite erf_odd. equal.
Qed.

(* A polynomial of degree at most 4 times the normal density: five values give its coefficients. *)
Ltac normal_moments :=
  lazymatch goal with
  | |- is_RInt_gen (fun z => @?p z * exp _) _ _ _ =>
      apply (quartic_integral (p 0)
        ((8 * (p 1 - p (-1)) - (p 2 - p (-2))) / 12)
        ((16 * (p 1 + p (-1)) - (p 2 + p (-2)) - 30 * p 0) / 24)
        ((p 2 - p (-2) - 2 * (p 1 - p (-1))) / 12)
        ((p 2 + p (-2) - 4 * (p 1 + p (-1)) + 6 * p 0) / 24));
      [intro | ]; equal
  end.

(* The integrand is k exp (b z - a z^2 / 2). What is left is to compare the value. *)
Ltac normal_exponential k a b :=
  apply (gaussian_integral k a b);
  [ sign | intro; rewrite ?(Rmult_assoc _ (exp _) (exp _)), <- ?exp_plus; equal | ].
