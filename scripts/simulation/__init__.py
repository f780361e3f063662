"""The simulation study that scripts/study.py runs. All counts are made up, and it is seeded.

A trial draws one sample from a known truth, gives it to the product, and says what came of it. `settings.py` lists the
trials with their truths, and `rates.py` repeats them.
"""
