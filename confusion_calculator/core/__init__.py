"""What every other part builds on: the matrix, limits and errors."""
