# conda env create --file environment.yml; then `jupyter-book build .` and `pytest` work.
name: confidence-spheres
channels:
  - conda-forge
  - nodefaults
# The versions are those of constraints.txt. Passing that file to pip would make it overwrite the
# indirect dependencies that conda installs, so only what the chapters compute with is pinned.
dependencies:
  - python=3.11
  - jupyter-book=1.0.4.post1
  - numpy=2.4.6
  - scipy=1.17.1
  - mpmath=1.3.0
  - sympy=1.14.0
  - pytest=9
  - nbmake=1.5.5
  - pip
  - pip:
      - dask==2026.11.0
      - matplotlib==3.11.2
      - narwhals==2.31.0
      - networkx==3.6.1
      - pandas==3.1.2
      - polars==2.2.0
      - python-flint==0.9.0
      - scikit-learn==1.9.1
      - statsmodels==0.15.0
      - ville==0.1.0
      - --editable .[test,lab]
