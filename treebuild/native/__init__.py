"""Compiles the kernels with numba once, and afterwards runs them without importing it.

Importing numba takes longer than many whole proofs. So the kernels use raw pointers and no
runtime, a child process links them into one object file, and every later run only loads that.

`layout` and `library` are for the callers. `language`, `vectors` and `compiler` import numba,
and are for the kernels.
"""
