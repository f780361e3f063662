"""Reads a table in which each case has a set of labels. docs/label-sets.md gives the rules.

A "side" is the actual or the predicted labels, and a "flag" is a 0 or 1 for one label. Start at `read_sets` in
reading.py. Its steps are:

1. layouts.py finds each side's columns. series.py finds columns of flags by their names.
2. fetching.py reads those columns, and finds each row's case and unit.
3. sides.py turns a side's columns into a `Labelling`. cells.py parts a cell such as "bug; ui" for it.
4. naming.py settles the spellings, and the words that mean no label or no answer.
5. building.py matches the two sides case by case, and makes the run.
6. cell_rows.py lists the rows behind a cell, if they are wanted.

Two modules serve the ordinary reader of cases. offers.py asks whether a table holds sets, by its layout, and
as_classes.py does so by its labels. For sets in two files, see joining/sets.py.
"""
