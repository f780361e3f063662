"""What every other part builds on: the cases, the view of them, and the run that joins the two.

Start with these:

- `cases`: the one table of codes and counts. `origin` says where it came from.
- `view`: what the user chose to see of it.
- `run`: cases under a view, which gives the matrix, the groups and the scores.
- `matrix`: a plain confusion matrix, and the checks on one.

What cases may carry:

- `scores` and `confidence`: steps of score, and the cuts for a hand-over.
- `assessments`: the figures of probabilities, which are stored in place of them.
- `units`: the units (clusters), strata and weights of a design, and their variance.
- `raters`: several raters' labels. `label_sets` and `label_runs`: a set of labels for each case.

Making cases smaller:

- `kinds` numbers the rows that are alike, and `pooling` merges them.
- `compact` shrinks cases that have scores or a design, with the help of `stand_ins`. Its docstring says what is kept
  and what is lost.

Changing a run: `matching` lines up two runs' classes, and `unanswered` fills in missing predictions.

What names tell: `names` (spelling and order), `polarity` (the positive class), `scales` (ordered classes) and `folds`
(cross-validation), with the help of `wordlists`.

Text: `typed` (numbers in boxes), `queries` and `addresses` (links), `escapes` (exports), `shell` (commands), `phrases`
(messages) and `vocabulary` (each field's words).

The rest: `errors`, `limits`, `schema` (types for JSON), `lazy` (late imports) and `version`.
"""
