(* [start] opens a generated statement, proves that its sides are defined, and computes its
   derivatives. [identity], [inequality] and [numeric] try to prove the rest as well. *)
From Library Require Export Gaussian.
From Interval Require Export Tactic.

(* The libraries turn bullets off. *)
#[export] Set Bullet Behavior "Strict Subproofs".

Ltac constant := lazymatch goal with |- ?G => match G with
  | context [?x] => is_var x; fail 1
  | _ => idtac
  end end.

Ltac harder_sign :=
  lazymatch goal with
  | |- _ <> 0 => first [apply Rgt_not_eq, Rlt_gt | apply Rlt_not_eq]; harder_sign
  | |- _ < _ => first [constant; interval | quadratic | nra | solve [coefficients]]
  | |- _ <= _ => first [constant; interval | nra | solve [coefficients]]
  end.

Ltac condition :=
  intros;
  lazymatch goal with
  | |- _ /\ _ => split; condition
  | |- at_right _ _ => nearby; condition
  | |- at_left _ _ => nearby; condition
  | |- Rbar_locally _ _ => nearby; condition
  | H : Rmin ?a ?b <= _ <= _ |- _ =>
      rewrite Rmin_left, Rmax_right in H by lra; destruct H; condition
  | |- _ => first [plain_sign | harder_sign]
  end.

Ltac derivative := unfold tanh, Rpower; auto_derive; [condition | ].

(* The first derivative's formula must hold near the point: everywhere, or where x > 0. *)
Ltac second_derivative :=
  eexists; split;
  [ first
      [ apply filter_forall; intro; derivative; reflexivity
      | eapply filter_imp; [ | apply (open_gt 0); assumption];
        cbv beta; intros ? ?; derivative; reflexivity ]
  | cbv beta; derivative; reflexivity ].

Lemma and_then (A B : Prop) : A -> (A -> B) -> A /\ B.
Proof. tauto. Qed.

(* A condition that took work is kept as a hypothesis. One that fails is left as a goal. *)
Ltac open_clauses :=
  intros;
  lazymatch goal with
  | |- (_ /\ _) /\ _ => apply and_assoc; open_clauses
  | |- ?A /\ _ =>
      first
        [ split; [plain_sign | ]
        | lazymatch A with ?e <> 0 => assert (0 < e) by harder_sign; split; [nonzero | ] end
        | lazymatch A with _ < _ => idtac | _ <= _ => idtac end;
          apply and_then; [try harder_sign | ]
        | split; [try solve [condition] | ] ];
      [ .. | open_clauses]
  | |- exists _, is_derive _ _ _ /\ _ => eexists; split; [derivative; reflexivity | open_clauses]
  | |- exists _, is_derive2 _ _ _ /\ _ => eexists; split; [second_derivative | open_clauses]
  | |- _ => idtac
  end.

Ltac start := lazymatch goal with |- ?statement => unfold statement end; open_clauses.

Ltac cases :=
  unfold Rmax, Rmin, Rabs;
  repeat match goal with
  | |- context [Rlt_dec ?a ?b] => destruct (Rlt_dec a b) as [? | ?%Rnot_lt_le]
  | |- context [Rle_dec ?a ?b] => destruct (Rle_dec a b) as [? | ?%Rnot_le_lt]
  | |- context [Rcase_abs ?a] => destruct (Rcase_abs a) as [? | ?%Rge_le]
  end.

Ltac identity := start; solve [equal | equal_squares | equal_logs].
Ltac inequality := start; cases; compare.
Ltac numeric := start; solve [lra | interval].

(* Prove a <= b, in which x occurs, from its value at x = [anchor] and the slope of b - a. Left
   to prove: the slope times the distance from the anchor is not negative. *)
Ltac anchored x anchor slope :=
  lazymatch goal with
  | |- ?a <= ?b =>
      lazymatch eval pattern x in (b - a) with
      | ?f _ =>
          apply (gap_le _ _ (f x)); [reflexivity | apply Rle_trans with (f anchor)];
          [ cbv beta; write exp 0; rewrite ?exp_0, ?cosh_0, ?sinh_0; write ln 1; rewrite ?ln_1;
            try solve [lra | right; equal]
          | apply (least_at f slope anchor x);
            [ intros ? [[? ?] | [? ?]]; derivative; equal
            | let t := fresh "t" in intros t [[? ?] | [? ?]]; try (exfalso; lra) ] ]
      end
  end.

Ltac antiderivative F :=
  apply (proper_integral F);
  [ intro; rewrite Rmin_left, Rmax_right by lra; intros [? ?];
    split; [derivative; equal | smooth]
  | evaluate ].
