"""The errors among the cases that are kept, against the share that are."""

import math

from confusion_calculator.analyses.handover.cuts import Cuts
from confusion_calculator.answers.charts import Tick, percent_tick
from confusion_calculator.answers.formatting import percent
from confusion_calculator.answers.plots import SHARES_ACROSS, Plot, points_of
from confusion_calculator.answers.voice import Voice


def errors_against_kept(cuts: Cuts, step: int, v: Voice) -> Plot:
    """The curve over all cuts, with a mark at this step."""
    steps = cuts.distinct_steps
    kept, errors = cuts.kept / cuts.whole, cuts.errors
    highest = max(float(errors[steps].max()), 1e-4)
    power = 10.0 ** math.floor(math.log10(highest))
    top = next(power * factor for factor in (1, 2, 4, 6, 8, 10) if highest <= power * factor)
    description, mark = "Errors against the share kept.", None
    if cuts.kept[step]:
        description += f" Now {percent(kept[step])} are kept, with {percent(errors[step])} errors."
        mark = round(100 * float(kept[step]), 1), round(100 - 100 * float(errors[step]) / top, 1)
    return Plot(
        "Errors against the share kept",
        description,
        {"main": points_of(kept[steps], errors[steps] / top)},
        v.say("Cases that the model keeps"),
        "Errors among them",
        SHARES_ACROSS,
        [Tick(100 - at, percent_tick(top * at / 100)) for at in (0, 50, 100)],
        mark,
    )
