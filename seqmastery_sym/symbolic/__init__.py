"""SymPy derivations from the definitions of the model."""
