"""The report: which findings the evidence supports, their words, and each figure's working.

`report.build_report` makes one from a scenario. `findings` and `failures` decide what the summary says, `wording` puts
that in sentences, and `badges` in a few words. `about` and `methods` say what was counted and how. `gates` holds the
checks that a pipeline can fail on.
"""
