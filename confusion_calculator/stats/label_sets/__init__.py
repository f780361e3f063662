"""The statistics of cases that each have a set of labels. docs/label-sets.md gives the methods."""
