"""The examples that the page offers. Counts are made up unless a source is named."""

from dataclasses import dataclass

import numpy as np

from confusion_calculator.analyses.comparison.rival import Rival
from confusion_calculator.analyses.groups.answer import Breakdown
from confusion_calculator.analyses.real_use.population import Population
from confusion_calculator.analyses.scores.answer import Thresholding
from confusion_calculator.analyses.scores.goals import Goal
from confusion_calculator.analyses.true_rate.answer import Flagged
from confusion_calculator.codecs import link
from confusion_calculator.core.breakdowns import Group, Groups
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.scores import Scores, Steps
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.scenario.settings import Settings


@dataclass(frozen=True)
class Preset:
    name: str
    shows: str
    scenario: Scenario


_RISK = Scores(
    "risk",
    Steps(
        np.arange(20) / 20,
        np.array([1, 1, 2, 2, 3, 4, 4, 6, 7, 8, 9, 11, 12, 13, 14, 14, 13, 11, 9, 6]),
        np.array([118, 131, 112, 96, 81, 66, 55, 45, 36, 28, 22, 17, 13, 10, 7, 5, 4, 2, 1, 1]),
    ),
    0,
    0.5,
)
_LANGUAGES = Groups(
    "language",
    (
        Group("English", ((268, 32), (27, 673))),
        Group("Spanish", ((105, 15), (13, 267))),
        Group("German", ((55, 5), (9, 231))),
        Group("French", ((88, 12), (6, 144))),
        Group("Swahili", ((37, 23), (7, 133))),
    ),
)

PRESETS = {
    "spam": Preset(
        "Spam filter",
        "A decent two-class model, and the two ways it goes wrong. Made-up counts.",
        Scenario(Matrix.of([[50, 10], [5, 85]], ["Spam", "Not spam"])),
    ),
    "sentiment": Preset(
        "Sentiment",
        "Three ordered classes, of which the middle one is the hardest. Made-up counts.",
        Scenario(Matrix.of([[82, 14, 4], [17, 45, 18], [3, 15, 102]], ["Negative", "Neutral", "Positive"])),
    ),
    "hallucination": Preset(
        "Hallucination check",
        "An LLM grader that seldom cries wolf but lets a third of the hallucinations through. Made-up counts.",
        Scenario(Matrix.of([[42, 20], [11, 227]], ["Hallucinated", "Grounded"])),
    ),
    "fraud": Preset(
        "Rare fraud",
        "99% accurate, yet it misses most of the fraud: accuracy misleads on rare events. Made-up counts.",
        Scenario(Matrix.of([[18, 82], [12, 9888]], ["Fraud", "Legitimate"])),
    ),
    "liver": Preset(
        "Liver scans",
        "344 scans checked against pathology, in medicine's words. From Altman and Bland, BMJ 1994.",
        Scenario(Matrix.of([[231, 27], [32, 54]], ["Abnormal", "Normal"]), settings=Settings(vocabulary="medicine")),
    ),
    "emotions": Preset(
        "Eight emotions",
        "Eight classes, where a few look-alike pairs cause most of the errors. Made-up counts.",
        Scenario(
            Matrix.of(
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
            Matrix.of([[188, 12], [11, 189]], ["Disease", "Healthy"]),
            settings=Settings(vocabulary="medicine"),
            asked={"population": Population("actual", (1.0, 99.0))},
        ),
    ),
    "forest": Preset(
        "Forest map",
        "Points picked by mapped class, with areas in hectares: the map understates deforestation. "
        "From Olofsson et al. 2014.",
        Scenario(
            Matrix.of(
                [[66, 0, 1, 2], [0, 55, 0, 1], [5, 8, 153, 9], [4, 12, 11, 313]],
                ["Deforestation", "Forest gain", "Stable forest", "Stable non-forest"],
            ),
            settings=Settings(vocabulary="mapping"),
            asked={"population": Population("predicted", (18000.0, 13500.0, 288000.0, 580500.0))},
        ),
    ),
    "upgrade": Preset(
        "Model upgrade",
        "The new model gains four points on 200 cases, which is too close to call. Made-up counts.",
        Scenario(
            Matrix.of([[68, 12], [13, 107]], ["Urgent", "Routine"]),
            chosen_positive=0,
            asked={"compare": Rival(Matrix.of([[63, 17], [16, 104]], ["Urgent", "Routine"]), "a")},
        ),
    ),
    "grader": Preset(
        "Grader audit",
        "A grader flags 12% of new answers, but its false alarms hide a lower true rate. Made-up counts.",
        Scenario(Matrix.of([[176, 24], [48, 752]], ["Unsafe", "Safe"]), asked={"flagged": Flagged(600, 5000)}),
    ),
    "risk": Preset(
        "Risk scores",
        "Move the threshold to trade misses for false alarms, or let a goal choose it. Made-up scores.",
        Scenario(
            Matrix.of(_RISK.counts, ["Default", "Repaid"]),
            chosen_positive=0,
            asked={"scores": Thresholding(_RISK, Goal(recall=0.9))},
        ),
    ),
    "languages": Preset(
        "Five languages",
        "A toxicity filter that looks good overall, but misses far more in one language. Made-up groups.",
        Scenario(Matrix.of([[553, 87], [62, 1448]], ["Toxic", "Fine"]), asked={"groups": Breakdown(_LANGUAGES)}),
    ),
}
FIRST_PRESET = PRESETS["spam"]
PRESET_LINKS = {key: link.encode(preset.scenario) for key, preset in PRESETS.items()}


def preset_showing(matrix: Matrix | None) -> Preset | None:
    return next((preset for preset in PRESETS.values() if preset.scenario.matrix == matrix), None)
