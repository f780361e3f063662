"""Intervals and tests for cases that were drawn in units, with weights or within strata."""
