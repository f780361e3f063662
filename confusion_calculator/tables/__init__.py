"""One table of columns for every file, data frame and join. Nothing here knows what a column means.

A parser cuts its source into pieces, and `Table` gathers their columns. Whatever a fast parser finds odd goes to the
csv or json module, which defines what is right.
"""
