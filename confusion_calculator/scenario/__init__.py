"""What the user chose, and the main numbers that follow from it.

Start with these:

- `scenario`: a run with all that the user chose. Every kind of input ends up as one.
- `results`: `calculate` turns a scenario into its main figures.

The choices:

- `settings`: beta, the confidence level and the like, each declared once.
- `questions`: the inputs of further questions, such as a goal or the real class sizes.
- `comparing`: the second run of a comparison.
- `title`, and `display` for what is in sight.

What follows from them:

- `ordering`: whether the classes are a scale.
- `headline`: which figures come first.
- `subject`: what a figure is about, for its heading to say.
"""
