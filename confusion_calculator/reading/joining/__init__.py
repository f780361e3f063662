"""Joins a file of predictions and a file of actual classes into one table of cases, which is read as any other is.

"The truth" is the file of actual classes. Among places of columns, `j` is the predictions' and `k` is the truth's.
Start at `read_joined` in joined.py. Its steps are:

1. sides.py finds the table in each file, as a `Side`.
2. order.py tells which side is the truth.
3. keys.py finds the key: the columns of ids that match the rows. scope.py adds a column to it if ids start again.
4. columns.py finds the actual classes, and lays out the joined table's columns, as a `Pair`.
5. join.py matches the rows with the help of matching.py, checks the result and writes notes on it, as a `Join`.
6. joined.py gives the joined rows piece by piece to the reader of cases.

Two kinds of input leave this route early: several raters beside a judge's file (judges.py), and sets of labels
(sets.py).
"""
