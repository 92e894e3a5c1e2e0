From Library Require Import Tactics.
From Statements Require Import light_ellipsoids.

Theorem sub_gaussian_ellipsoid__whitening : Statement.sub_gaussian_ellipsoid__whitening.
Proof. identity. Qed.

Theorem sub_gaussian_ellipsoid__radius : Statement.sub_gaussian_ellipsoid__radius.
Proof. identity. Qed.

Theorem dimension_dependence__mean : Statement.dimension_dependence__mean.
Proof. start. normal_moments. Qed.

Theorem dimension_dependence__variance : Statement.dimension_dependence__variance.
Proof. start. normal_moments. Qed.

Theorem dimension_dependence__attained : Statement.dimension_dependence__attained.
Proof. start. through inverse_root_tends (fun u => 1 + sqrt 2 * sqrt L * u). Qed.

Theorem dimension_dependence__one_term : Statement.dimension_dependence__one_term.
Proof. inequality. Qed.

Theorem dimension_dependence__norm_trace : Statement.dimension_dependence__norm_trace.
Proof. inequality. Qed.
