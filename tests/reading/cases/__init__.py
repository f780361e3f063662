"""Reading a table with a row for each case: what each column is taken for."""
