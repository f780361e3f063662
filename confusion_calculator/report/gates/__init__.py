"""Checks that a pipeline or a test can fail on: floors for figures, and limits to their fall since an earlier run."""
