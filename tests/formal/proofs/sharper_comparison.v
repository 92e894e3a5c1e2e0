From Library Require Import Tactics.
From Statements Require Import sharper_comparison.

Theorem project_and_widen__curvature : Statement.project_and_widen__curvature.
Proof.
  start.
  gap (((p * exp h - (1 - p) * exp (-1 * h)) / (p * exp h + (1 - p) * exp (-1 * h))) ^ 2).
Qed.
