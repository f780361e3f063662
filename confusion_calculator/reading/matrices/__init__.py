"""Grids understood as matrices of counts."""
