"""Finds the confusion matrices in a grid of cells, and reads their counts. Start at `candidates`, which runs the steps.

1. Find each `Frame` (`frames`), a part of the grid that may be a matrix. `named` looks for a header and a column that
   list the same classes, and `blocks` for any block of numbers.
2. Take out its cells and names as a `CountTable` (`table`), and parse its numbers (`figures`).
3. Tell the classes from the totals, rates and sizes. `roles` does so for one axis, and `margins` for both.
4. Make the matrix (`counts`). `axes` tells which axis is actual, `matching` pairs the rows with the columns by name,
   and `shares` rebuilds counts from proportions or percentages.

`four_counts` stands apart, and reads a binary matrix given as TP, FP, FN and TN.

Throughout, `down` is about the rows and `across` about the columns. A margin is a row or column of totals, rates or
sizes. A caption says what an axis is, as "Predicted" does, and the corner is the cell where the header meets the column
of names.
"""
