"""Array kernels, running moments, rounding, and checks on numbers."""
