"""Where does it fail? The same figures for each group of cases."""
