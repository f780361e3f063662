"""A seeded generator of spreadsheet ranges, laid out as people lay them out. All counts are made up."""

import csv
import io
from dataclasses import dataclass
from random import Random

CLASSES = [
    ["Billing", "Technical", "Cancel", "Other", "Refund", "Sales"],
    ["fraud", "not fraud"],
    ["Real", "Fake"],
    ["Positive", "Negative", "Neutral"],
    ["Yes", "No", "Maybe"],
    ["True", "False"],
    ["high risk", "low risk", "no risk"],
    ["Iris setosa", "Iris versicolor", "Iris virginica"],
    ["Grade 1", "Grade 2", "Grade 3", "Grade 4"],
    ["1 star", "2 stars", "3 stars", "4 stars", "5 stars"],
    ["0", "1", "2", "3", "4", "5", "6", "7"],
    ["1", "2", "3", "4", "5"],
    ["-1", "0", "1"],
    ["0.5", "1.5", "2.5"],
    ["10", "20", "30", "40"],
    ["0-17", "18-39", "40-64", "65+"],
    ["<5", "5–10", ">10"],
    ["A", "B", "C", "D"],
    ["B-PER", "I-PER", "O"],
    ["Forêt", "Eau", "Zone urbaine", "Culture"],
    ["猫", "狗", "鸟"],
]
# The word for the truth, and then the word for the prediction.
TELLING = [
    ("Actual", "Predicted"),
    ("True", "Pred"),
    ("actual", "predicted"),
    ("Ground truth", "Model"),
    ("Reference", "Map"),
    ("Observed", "Forecast"),
    ("Human", "Bot"),
    ("Doctor", "AI"),
    ("Expert", "GPT-4"),
    ("Réel", "Prédit"),
    ("", "Predicted"),
    ("Actual", ""),
]
UNFAMILIAR = [
    ("Auditor", "Vendor"),
    ("Lab", "Kit"),
    ("Rater 1", "Rater 2"),
    ("Second opinion", "First look"),
    ("Oikea", "Ennuste"),
    ("2023", "Triage"),
    ("QA", "Agent v2"),
    ("", "Sorter"),
    ("Panel", ""),
]
JOINED = [
    *("{word} {name}", "{word}: {name}", "{word}_{name}", "{word} - {name}", "{word}={name}", "{word} = {name}"),
    *("{word}\n{name}", "{word}:\n{name}", "{word} / {name}", "{word} ({name})", "{word} [{name}]", "{word}, {name}"),
    *("{word} says {name}", "{word} → {name}", '{word} "{name}"', "{word} | {name}"),
    *("{name} ({word})", "{name} {word}", "{name}_{word}", "{name} - {word}", "{name}\n({word})", "{name} [{word}]"),
]
TITLES = ["Results", "Confusion matrix", "Table 2. Week 14, all sites", "Q3 review (n = 412)", "Run 7"]
TOTALS = ["Total", "Sum", "Grand Total", "All", "TOTAL"]


@dataclass(frozen=True)
class Range:
    cells: list[list[str | int]]
    labels: list[str]
    # With the actual classes in rows.
    counts: list[list[int]]
    # Whether the range has the predictions in its rows, and whether its words say which axis is which.
    transposed: bool
    told: bool

    def text(self, separator):
        written = io.StringIO()
        csv.writer(written, delimiter=separator, lineterminator="\r\n").writerows(self.cells)
        return written.getvalue()


def generated(seed):
    random = Random(seed)
    pool = random.choice(CLASSES)
    labels = pool[: random.randint(2, len(pool))]
    counts, told, transposed = _counts(random, len(labels)), random.random() < 0.45, random.random() < 0.4
    words = random.choice(TELLING if told else UNFAMILIAR)
    down, across = words[::-1] if transposed else words
    body = [list(row) for row in (zip(*counts, strict=True) if transposed else counts)]

    place = random.choice(["names"] * 4 + ["corner", "around"]) if all(words) else "names"
    joined = random.choice(JOINED)
    other_joined = joined if random.random() < 0.8 else random.choice(JOINED)
    rows = _names(labels, down if place == "names" else "", joined)
    columns = _names(labels, across if place == "names" else "", other_joined)
    if random.random() < 0.15:
        order = random.sample(range(len(labels)), len(labels))
        columns, body = [columns[j] for j in order], [[row[j] for j in order] for row in body]
    _add_totals(random, rows, columns, body)

    corner = f"{down} \\ {across}" if place == "corner" else random.choice(["", "", "", "Count", "Class"])
    cells = [[corner, *columns], *([name, *row] for name, row in zip(rows, body, strict=True))]
    if place == "around":
        cells = [["", "", across], *([down if i == 1 else "", *row] for i, row in enumerate(cells))]
    return Range(_framed(random, cells), labels, counts, transposed, told)


def _counts(random, size):
    """A model that is mostly right. With the smallest scale, counts often equal the names of numbered classes."""
    scale = random.choice([2, 2, 9, 60, 5000])
    hit, miss = (1, 4 * scale), (0, scale)
    return [[random.randint(*hit if i == j else miss) for j in range(size)] for i in range(size)]


def _names(labels, word, joined):
    return [joined.format(word=word, name=name) if word else name for name in labels]


def _add_totals(random, rows, columns, body):
    total, sides = random.choice(TOTALS), random.choice(["", "", "", "row column", "row column", "row", "column"])
    if "column" in sides:
        columns.append(total)
        for row in body:
            row.append(sum(row))
    if "row" in sides:
        rows.append(total)
        body.append([sum(column) for column in zip(*body, strict=True)])


def _framed(random, cells):
    """The cells as a rectangle, perhaps with a title, a footnote and an empty first column."""
    if random.random() < 0.35:
        cells = [[random.choice(TITLES)], *[[]] * random.randint(0, 1), *cells]
    if random.random() < 0.1:
        cells = [*cells, [], ["Source: spring audit"]]
    if random.random() < 0.1:
        cells = [["", *row] for row in cells]
    width = max(map(len, cells))
    return [[*row, *[""] * (width - len(row))] for row in cells]
