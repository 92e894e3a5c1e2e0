"""The mathematics of the recommended spheres, without state or input checks."""
