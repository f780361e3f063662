"""One table of columns for every file, data frame and join. Nothing here knows what a column means.

Start at `table`. A parser cuts its source into pieces of many rows, and `Table` gathers the wanted columns from them.
Each becomes a `Column` (`column`), its distinct values with a code for each row, and `tally` counts the rows by their
codes. Whatever a fast parser finds odd goes to the csv or json module, which defines what is right.

The parsers:

- `separated` reads CSV and TSV, in which `marks` finds the separators and quotation marks.
- `json_lines` reads long JSON Lines, and `records` reads JSON record by record.
- `parquet` reads Parquet, with `parquet_footer`. It and `json_lines` get Arrow's arrays, which `arrow` converts.
- `frames` reads data frames, and `arrays` single lists, arrays and series. `values` names their values.

What they share:

- `text` and `text_file` go through a long text without holding it in memory.
- `rows` has a row of cells as strings, and `cells` a column of cells as bytes.
- `lists` writes and reads a list that stands in one cell.

A place is an index from 0, and a line is the number by which the user knows a row.
"""
