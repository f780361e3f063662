"""Reading a matrix of counts, in each layout."""
