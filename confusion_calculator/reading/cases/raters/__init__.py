"""A table with several raters' labels for each item, and no single truth."""
