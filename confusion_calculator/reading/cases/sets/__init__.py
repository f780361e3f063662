"""Reads a table in which each case has a set of labels."""
