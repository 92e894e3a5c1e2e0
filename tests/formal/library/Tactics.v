(* What a proof file imports. Opening.v has the tactics to try first. *)
From Library Require Export Bessel Inequalities.

(* Write each Bessel function of this order with the order spelt so. *)
Ltac order nu :=
  repeat match goal with
  | |- context [besseli ?other] =>
      tryif constr_eq nu other then fail else
      replace (besseli other) with (besseli nu) by (apply f_equal; lra)
  end.

Lemma bessel_ratio d : 0 < d -> exists a, 2 / 3 < a /\ a < 1 /\
  besseli (d / 2) (sqrt d) = a * besseli (d / 2 - 1) (sqrt d) / sqrt d.
Proof.
  intro Hd. destruct (bessel_ratio_bounds d Hd) as [lower upper].
  eexists. conjuncts; [eapply Rlt_trans; [ | exact lower]; compare | exact upper | algebra].
Qed.

(* Lemma 8: forget all about the ratio of Bessel functions but that it is between 2/3 and 1. *)
Ltac forget_bessel d :=
  order (d / 2); order (d / 2 - 1);
  let a := fresh "a" in destruct (bessel_ratio d ltac:(lra)) as (a & ? & ? & ->);
  generalize (besseli_pos (d / 2 - 1) (sqrt d) ltac:(lra) ltac:(sign));
  generalize (besseli (d / 2 - 1) (sqrt d)); intros ? ?.
