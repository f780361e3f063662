"""Reading files: their kinds, encodings, sizes and limits, and joining two."""
