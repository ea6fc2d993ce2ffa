"""The constraint layer: formulas, counters, symmetry and enumeration. It knows no puzzle."""
