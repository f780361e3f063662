"""Correct metrics, honest intervals and a plain summary for any confusion matrix."""
