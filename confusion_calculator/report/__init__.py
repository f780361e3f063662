"""The report: which findings the evidence supports, their words, and each figure's working."""
