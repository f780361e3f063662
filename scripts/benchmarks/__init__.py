"""The sections of scripts/benchmark.py. All their counts are made up."""
