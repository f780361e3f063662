"""Grids understood as tables with a row for each case, or with a count for each pair of labels."""
