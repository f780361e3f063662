"""Works on many rows at a time, as arrays. Whatever is not plain is handed to the code that reads one row or cell."""
