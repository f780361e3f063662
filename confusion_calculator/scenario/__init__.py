"""What the user chose, and the main numbers that follow from it."""
