"""The simulation behind docs/coverage.md. scripts/interval_coverage.py runs it."""
