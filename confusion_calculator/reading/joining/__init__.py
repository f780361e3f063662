"""Labels and predictions in two tables become one table of cases, which is then read as any other is."""
