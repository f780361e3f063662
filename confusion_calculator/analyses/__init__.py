"""The further questions that a report can answer, one folder each.

Each is a subclass of `analysis.Answer`, which gives sentences, blocks, sheets, a line of method and its part of the
JSON reply. `registry` lists them, each with the part of a scenario that feeds it, and imports them on first use.
`true_rate/` is a small one to start from.
"""
