"""Reads a table with several raters' labels for each item, and no single truth. docs/raters.md gives the rules.

A rater is a person or a judge, which is a program. Wide form has a column for each rater, and long form has a row for
each rating.

First `rater_plan` in layouts.py tells whether a table holds ratings, and gives its columns their roles. It relies on
wide_form.py and long_form.py, and they on names.py. Then `read_ratings` in reading.py takes these steps:

1. collecting.py lists each rating's row, rater and label. classes.py settles the classes and the gaps for it.
2. items.py finds each row's item, with its count and unit.
3. reading.py makes the `Ratings`, and the cases of the one pair of raters that the matrix shows.
4. notes.py says what was assumed.

offers.py serves the ordinary reader of cases: it suggests raters where a table was read with one truth.
"""
