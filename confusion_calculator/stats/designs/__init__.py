"""Intervals and tests for survey designs: cases drawn in clusters, with sampling weights or within strata.

The code calls a cluster (a primary sampling unit, such as a patient) a *unit*. Without clusters, each case is one.
docs/designs.md gives the method for users, and docs/coverage.md how well it holds.

What is estimated
    The population's confusion matrix, as each cell's share of the total weight. Every metric is a smooth function of
    those shares. Known class sizes post-stratify the weights.

How its variance and limits are found
    1. Variance, by Taylor linearisation. A metric's gradient times a unit's weighted cells is that unit's influence.
       The variance is that of the influences between units within strata, as for units drawn with replacement, with
       no finite-population correction. `draws.py` makes the units' totals, and `core/units.py` their variance.
    2. Effective sample size (`effective.py`): the number of independent cases that would give that variance, which is
       the cases over the design effect. A few units can agree by luck, so a small variance from few of them is shrunk
       towards the one that perfectly correlated units would give. 30 patients without an error count as about 30.
    3. Limits: those for independent cases, such as Wilson's, at the effective size. That size is first reduced for
       Student's t on the design's degrees of freedom, which are units minus strata (Korn and Graubard 1998).
    4. Allowance for what the sample missed. A variance cannot reflect a heavy case or a failing unit that was never
       drawn. `unseen.py` says what one would weigh, and `allowance.py` how far a few would move each metric. The
       limits are widened to hold those values.

Where to start
    `sample.py` takes a matrix's metrics through the four steps, in `DesignSample`. `contrasts.py` tests proportions at
    their effective sizes. `stratified.py` stands apart: it serves independent cases that were drawn class by class,
    with known class sizes and no other design. `stats/samples.py` picks the estimator for a run.
"""
