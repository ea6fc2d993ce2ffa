"""Formulas, counters, symmetry breaking, enumeration and proofs. This layer knows no puzzle."""
