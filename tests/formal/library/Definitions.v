(* Every notion that a generated statement uses beyond Reals and Coquelicot. A reader must trust
   these definitions, and nothing else in this folder. *)
From Coq Require Export Reals.
From Coquelicot Require Export Coquelicot.
Global Open Scope R_scope.

Definition integer (x : R) : Prop := exists k : Z, x = IZR k.

Definition tends (f : R -> R) (near : (R -> Prop) -> Prop) (limit : Rbar) : Prop :=
  filterlim f near (Rbar_locally limit).

Definition is_derive2 (f : R -> R) (x value : R) : Prop :=
  exists slope : R -> R, locally x (fun y => is_derive f y (slope y)) /\ is_derive slope x value.

Definition erf (x : R) : R := 2 / sqrt PI * RInt (fun t => exp (- t ^ 2)) 0 x.

(* Euler's limit of n! (n + 1)^x / (x (x + 1) ... (x + n)). Statements use it only for x > 0,
   where Gamma.v proves that it converges. *)
Fixpoint rising (x : R) (n : nat) : R :=
  match n with O => x | S k => rising x k * (x + INR (S k)) end.
Definition euler (x : R) (n : nat) : R := INR (fact n) * Rpower (INR n + 1) x / rising x n.
Definition Gamma (x : R) : R := real (Lim_seq (euler x)).

(* Statements use it only for nu > -1 and x > 0, where Bessel.v proves that it converges. *)
Definition bessel_term (nu x : R) (m : nat) : R :=
  Rpower (x / 2) (2 * INR m + nu) / (INR (fact m) * Gamma (INR m + nu + 1)).
Definition besseli (nu x : R) : R := Series (bessel_term nu x).
