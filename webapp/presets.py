"""The examples that the page offers. Counts are made up unless a source is named."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from confusion_calculator.analyses.registry import recommended
from confusion_calculator.codecs import link
from confusion_calculator.codecs.rebuilding import rebuilt
from confusion_calculator.codecs.summary import GroupsRequest, OneGroup, ScoresRequest, Summary, summary_of
from confusion_calculator.core.cases import MAJORITY, Cases, Model, Probabilities, Ratings
from confusion_calculator.core.label_runs import run_of_label
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.origin import Origin
from confusion_calculator.core.raters import cases_of
from confusion_calculator.core.run import Run
from confusion_calculator.scenario.comparing import Kept
from confusion_calculator.scenario.questions import Flagged, Goal, Population
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.scenario.settings import Settings
from confusion_calculator.stats.label_sets.counting import counted_sets
from confusion_calculator.stats.label_sets.entries import Entries


@dataclass(frozen=True)
class Preset:
    """An example: its name, what it shows, and its scenario."""

    name: str
    shows: str
    scenario: Scenario


def _run(counts: list[list[int]], labels: list[str]) -> Run:
    return Run.of(Matrix.of(counts, labels))


_RISK = ScoresRequest(
    [step / 20 for step in range(20)],
    [1, 1, 2, 2, 3, 4, 4, 6, 7, 8, 9, 11, 12, 13, 14, 14, 13, 11, 9, 6],
    [118, 131, 112, 96, 81, 66, 55, 45, 36, 28, 22, 17, 13, 10, 7, 5, 4, 2, 1, 1],
    threshold=0.5,
    positive=0,
    name="risk",
)
_LANGUAGES = GroupsRequest(
    [
        OneGroup("English", [[268, 32], [27, 673]]),
        OneGroup("Spanish", [[105, 15], [13, 267]]),
        OneGroup("German", [[55, 5], [9, 231]]),
        OneGroup("French", [[88, 12], [6, 144]]),
        OneGroup("Swahili", [[37, 23], [7, 133]]),
    ],
    "language",
)


def _tickets() -> Scenario:
    """A router of tickets that is wrong about twice as often as its confidence says."""
    labels, rows = ("Billing", "Technical", "Cancel"), []
    for (predicted, size), percent in product(enumerate((5, 4, 2)), (*range(40, 96, 5), 97, 99)):
        confidence, other_classes = percent / 100, [(predicted + 1) % 3, (predicted + 2) % 3]
        cases = round(size * 3 / (1.04 - confidence))
        errors = round(cases * min(2 * (1 - confidence), 0.7))
        table = np.roll([confidence, 0.75 * (1 - confidence), 0.25 * (1 - confidence)], predicted)
        counts = cases - errors, errors - errors // 4, errors // 4
        rows += [
            (actual, predicted, n, table) for actual, n in zip([predicted, *other_classes], counts, strict=True) if n
        ]
    actual, likeliest, count, table = map(np.array, zip(*rows, strict=True))
    model = Model("", likeliest, confidence=table.max(axis=1), probabilities=Probabilities(labels, table))
    asked = Scenario(Run(Cases(labels, actual, count, (model,))), error_goal=0.08, unchosen=frozenset(["handover"]))
    return replace(rebuilt(summary_of(recommended(asked))), error_goal=asked.error_goal)


def _judged_answers() -> Scenario:
    """Three people and a judge that avoids ties. Each line has their four labels, and how many items got those."""
    patterns = {"AAAA": 104, "AAAB": 14, "BBBB": 98, "BBBA": 22, "TTTT": 3, "TTTA": 15, "TTTB": 12, "AATA": 5}
    patterns |= {"TAAA": 4, "BTBB": 6, "ABAA": 4, "BBAA": 4, "TATA": 4, "BTTB": 5}
    item, rater = np.divmod(np.arange(4 * len(patterns)), 4)
    label = np.array(list(map("ABT".index, "".join(patterns))))
    names = ("rater 1", "rater 2", "rater 3", "judge")
    ratings = Ratings(names, 3, item, rater, label, np.array([*patterns.values()]), pair=(MAJORITY, 3))
    run = Run(cases_of(ratings, ("A wins", "B wins", "Tie")))
    return rebuilt(summary_of(Scenario(run.viewed(ordered=False))))


def _tagged_tickets() -> Scenario:
    """A tagger that takes refunds for billing, and never finds a rare tag. A pair is actual and given tags."""
    patterns = {"B B": 150, "L L": 118, "S S": 74, "BR BR": 21, "R R": 14, "R B": 33, "BR B": 15, "BL BL": 24}
    patterns |= {"LS LS": 12, "LS L": 9, "S ": 6, "BL L": 7, "L LS": 8, "P L": 7, "LP L": 5, " ": 38, " B": 5}
    tags = ["billing", "login", "privacy", "refund", "shipping"]
    pairs = [pattern.split(" ") for pattern, cases in patterns.items() for _ in range(cases)]
    sides = (np.nonzero([[tag in pair[side] for tag in "BLPRS"] for pair in pairs]) for side in (0, 1))
    sets = counted_sets(tags, Entries.of(len(pairs), len(tags), *sides), np.ones(len(pairs), dtype=bool), None, "")
    return rebuilt(summary_of(Scenario(run_of_label(sets, sets.worst_first[0], Origin()))))


PRESETS = {
    "spam": Preset(
        "Spam filter",
        "A decent two-class model, and the two ways it goes wrong. Made-up counts.",
        Scenario(_run([[50, 10], [5, 85]], ["Spam", "Not spam"])),
    ),
    "sentiment": Preset(
        "Sentiment",
        "Three ordered classes, of which the middle one is the hardest. Made-up counts.",
        Scenario(_run([[82, 14, 4], [17, 45, 18], [3, 15, 102]], ["Negative", "Neutral", "Positive"])),
    ),
    "hallucination": Preset(
        "Hallucination check",
        "An LLM grader that seldom cries wolf but lets a third of the hallucinations through. Made-up counts.",
        Scenario(_run([[42, 20], [11, 227]], ["Hallucinated", "Grounded"])),
    ),
    "fraud": Preset(
        "Rare fraud",
        "99% accurate, yet it misses most of the fraud: accuracy misleads on rare events. Made-up counts.",
        Scenario(_run([[18, 82], [12, 9888]], ["Fraud", "Legitimate"])),
    ),
    "liver": Preset(
        "Liver scans",
        "344 scans checked against pathology, in medicine's words. From Altman and Bland, BMJ 1994.",
        Scenario(_run([[231, 27], [32, 54]], ["Abnormal", "Normal"]), settings=Settings(vocabulary="medicine")),
    ),
    "emotions": Preset(
        "Eight emotions",
        "Eight classes, where a few look-alike pairs cause most of the errors. Made-up counts.",
        Scenario(
            _run(
                [
                    [176, 9, 6, 1, 0, 1, 0, 7],
                    [21, 68, 1, 2, 0, 0, 0, 8],
                    [8, 0, 59, 0, 18, 2, 1, 2],
                    [1, 2, 0, 118, 7, 4, 3, 15],
                    [0, 0, 24, 9, 49, 4, 2, 2],
                    [1, 0, 2, 5, 3, 94, 12, 3],
                    [0, 0, 1, 5, 3, 19, 29, 3],
                    [9, 5, 2, 12, 1, 3, 1, 207],
                ],
                ["Joy", "Love", "Surprise", "Sadness", "Fear", "Anger", "Disgust", "Neutral"],
            )
        ),
    ),
    "screening": Preset(
        "Screening test",
        "It looks excellent on a balanced test set, but at 1 in 100 most alarms are false. Made-up counts.",
        Scenario(
            _run([[188, 12], [11, 189]], ["Disease", "Healthy"]),
            settings=Settings(vocabulary="medicine"),
            population=Population("actual", (1.0, 99.0)),
        ),
    ),
    "forest": Preset(
        "Forest map",
        "Points picked by mapped class, with areas in hectares: the map understates deforestation. "
        "From Olofsson et al. 2014.",
        Scenario(
            _run(
                [[66, 0, 1, 2], [0, 55, 0, 1], [5, 8, 153, 9], [4, 12, 11, 313]],
                ["Deforestation", "Forest gain", "Stable forest", "Stable non-forest"],
            ),
            settings=Settings(vocabulary="mapping"),
            population=Population("predicted", (18000.0, 13500.0, 288000.0, 580500.0)),
        ),
    ),
    "upgrade": Preset(
        "Model upgrade",
        "The new model gains four points on 200 cases, which is too close to call. Made-up counts.",
        Scenario(
            _run([[68, 12], [13, 107]], ["Urgent", "Routine"]).viewed(positive=0),
            kept=Kept(_run([[63, 17], [16, 104]], ["Urgent", "Routine"])),
        ),
    ),
    "grader": Preset(
        "Grader audit",
        "A grader flags 12% of new answers, but its false alarms hide a lower true rate. Made-up counts.",
        Scenario(_run([[176, 24], [48, 752]], ["Unsafe", "Safe"]), flagged=Flagged(600, 5000)),
    ),
    "risk": Preset(
        "Risk scores",
        "Move the threshold to trade misses for false alarms, or let a goal choose it. Made-up scores.",
        recommended(
            replace(
                rebuilt(Summary([[112, 38], [82, 768]], ["Default", "Repaid"], "Default", scores=_RISK)),
                goal=Goal(recall=0.9),
                unchosen=frozenset(["scores"]),
            )
        ),
    ),
    "tickets": Preset(
        "Ticket router",
        "Its probabilities are overconfident, and a person takes the tickets that it is least sure of. Made-up counts.",
        _tickets(),
    ),
    "judge": Preset(
        "People and a judge",
        "Three people and an LLM say which of two answers is better, and the LLM avoids ties. Made-up ratings.",
        _judged_answers(),
    ),
    "tags": Preset(
        "Ticket tags",
        "Tickets with several tags. The tagger takes refunds for billing, and never finds one tag. Made-up counts.",
        _tagged_tickets(),
    ),
    "languages": Preset(
        "Five languages",
        "A toxicity filter that looks good overall, but misses far more in one language. Made-up groups.",
        rebuilt(Summary([[553, 87], [62, 1448]], ["Toxic", "Fine"], groups=_LANGUAGES)),
    ),
}
FIRST_PRESET = PRESETS["spam"]
PRESET_LINKS = {key: link.encode(preset.scenario) for key, preset in PRESETS.items()}


def preset_showing(matrix: Matrix | None) -> Preset | None:
    """The example that has this matrix, if any."""
    return next((preset for preset in PRESETS.values() if preset.scenario.matrix == matrix), None)
