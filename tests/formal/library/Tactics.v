(* What a proof file imports. Opening.v has the tactics to try first. *)
From Library Require Export Bessel Inequalities.
