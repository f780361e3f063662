"""What any answer is made of: blocks, sheets, JSON estimates, number formats and shared phrases."""
