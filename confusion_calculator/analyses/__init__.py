"""The further questions that a report can answer, one folder each."""
