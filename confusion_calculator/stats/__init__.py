"""The metrics, their intervals, and the tests. docs/methods.md gives the methods.

Start at `metrics`, which works out every figure of one matrix from the sums in `tally`. Values come from exact
integers, and only intervals use floating point. Each figure is an `Estimate` (`estimate`).

- The catalogues, with a record (`metric`) for each figure: `class_metrics`, `overall_metrics` and `ratings`.
- Intervals: `binomial` for proportions, `class_intervals` for a class's other figures, and `delta`, `gradients` and
  `jackknife` for the whole matrix. `means` serves a mean over cases.
- How cases were drawn: `sampling` is what every estimator offers, `samples` picks one, and `designs/` has those for
  units, weights and strata.
- Tests, mostly on `hits`: `baseline`, `contrasts`, `paired`, `differences`, `outliers` and `trend`.
- Scores: `curves`, `scored` and `safe_cuts`. Ordered classes: `scale`.
- Other kinds of answer: `probabilities/`, `raters/` and `label_sets/`.
- `special` has the distributions.
"""
