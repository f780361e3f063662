"""From bytes to text or to sheets."""
