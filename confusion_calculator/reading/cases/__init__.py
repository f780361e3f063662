"""Reads a table with a row for each case, or with a count for each pair of labels, into `Cases`.

Start at `tallying.read_cases`, which runs steps 2 to 6. Any step may raise a `Question` for the user to answer.

1. Find the table. `candidates` offers a grid as a `CaseTable` (`table`): a header, a `sample` of the first rows, and
   a `body`, which is the `Table` of all the rows.
2. Give the columns their roles, as a `Plan` (`plan`), mostly from the sample. `inference.infer` runs these in order:
   - the actual and predicted columns: `by_name`
   - probabilities: `probability_choice`, `confidence_column`, `vector_columns`, `vector_classes`
   - scores: `score_choice`, `score_columns`
   - weights and strata: `design`
   - counts: `count_column`
   `trials` tests a guess against the sample, and `choices` ranks the columns to offer in a question. Columns with a
   number for each class are a `Vector` (`vectors`), whose largest class `widened` adds as a column. `one_hot` does
   that for one-hot classes, before `infer`.
3. Count all the rows. `counting` tallies them by their cells, with `number_style` for numbers, `ids` for ids,
   `headers` for a header that comes again, and `shifted` for broken rows.
4. Account for every row in a `Ledger` (`ledger`), which has an `Entry` for each set of rows that are alike.
   - Leave out totals and remarks (`remarks`), then the rows that a filter does not want (`selection`).
   - Make each label a class (`labels`), a missing value (`gaps`) or another word for a class (`vocabularies`).
   - Find the cases that a model failed on (`lacking`).
5. Build the `Cases`. `assembling.assemble` takes the rows that stay (`kept`) and adds, in order:
   - the models: `scoring` and `score_scales` for scores, `long_form` for a column that names each row's model
   - groups: `bands`
   - probabilities: `probabilities`, `probability_tables`
   - the rows behind one cell, if they were asked for: `listing`, `sureness`
   - a check that no other column hides several models: `crossing`
   - the sampling design: `drawing`, with `units`, `unit_columns`, `starts`, `likeness` and `repeats`
   `building` has the parts that Python's arrays go through too.
6. Return a `Reading`, with notes on what was assumed and `offers` of other ways to read the table.

Two kinds of table branch off before step 2: several raters' labels (`raters/`), and a set of labels for each case
(`sets/`). They share `whole_rows`, `label_names` and `named_units`.

Words used throughout:

- `j` or `column` is a column's place in the table. A free column has no role.
- `part` is a place among a row's labels: 0 is the actual one, and 1 and up are the models'.
- A cue is what a column's name suggests about its role (`reading/words.py`).
- A doubt is a note that stays in view, about a guess that would change the figures if it were wrong.
- Long form has a row for each pair of labels and its count, or for each model and case.
- A unit is a cluster of rows that are not independent, such as one patient's.
"""
