"""What the page shows of a read, and the user's answers as they go to and fro."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from confusion_calculator.core.phrases import counted
from confusion_calculator.core.queries import Query, last, parse_query, query_string
from confusion_calculator.reading import OPTIONS, Choice, Columns, Preview, Reading, Sizes

_COLUMNS = ("actual", "predicted", "second", "count", "score", "second_score", "by")
_OF_PREDICTIONS = (
    "predicted",
    "model",
    "score",
    "second_score",
    "positive",
    "threshold",
    "low_scores",
    "own_confidence",
)
_FURTHER = frozenset(("score", "second_score", "low_scores", "by"))
# Pastes a square at the selected cell. It is the page's own answer, and none of the reader's.
PLACE = "place"


def answers_in(form: Query) -> Query:
    """The earlier answers or a pressed choice, with the menus that were changed. An untouched menu answers nothing."""
    answers, shown = dict(parse_query(last(form, "answers"))), parse_query(last(form, "menus"))
    changed = {key: [last(form, key)] for key in shown if key in form and last(form, key) != last(shown, key)}
    if "sheet" in changed:
        return {"sheet": changed["sheet"]}
    if changed.keys() & {"actual", "predicted", "score"}:
        # Predictions and scores take each other's place, and what was said of the earlier column goes with it.
        taken = "predicted" if changed.get("predicted", [""])[0] or not last(form, "score") else "score"
        answers = {key: texts for key, texts in answers.items() if key not in _OF_PREDICTIONS}
        changed = {key: texts for key, texts in changed.items() if key not in _OF_PREDICTIONS}
        changed |= {key: [last(form, key)] for key in ("actual", taken)}
    sizes = {"class_sizes": form["class_sizes"]} if "class_sizes" in form else {}
    return {key: texts for key, texts in {**answers, **changed, **sizes}.items() if key in (*OPTIONS, PLACE)}


def headline(reading: Reading, name: str) -> str:
    """The one line that stands by the grid."""
    amount = reading.source.share if reading.source else counted(reading.matrix.total, "case")
    said = [f"{name}: {amount}"]
    if reading.columns and not reading.axes_assumed:
        said.append(f"{reading.columns.predicted or reading.columns.score} against {reading.columns.actual}")
    elif reading.axes_assumed:
        said.append("first column taken as actual" if reading.columns else "rows taken as actual")
    return ", ".join(said)


@dataclass(frozen=True)
class ReadView:
    answers: Query = field(default_factory=dict)
    # A refusal or a question. Without one, the input was read.
    message: str = ""
    headline: str = ""
    notes: Sequence[str] = ()
    choices: Sequence[Choice] = ()
    swappable: bool = False
    preview: Preview = ()
    columns: Columns | None = None
    sheets: Sequence[str] = ()
    sheet: str | None = None
    sizes: Sizes | None = None
    text: str = ""

    @property
    def rows(self) -> Preview:
        """Of a file that was read, the columns that were counted come first, since a wide one's may be out of sight."""
        if not (self.headline and self.columns and self.preview):
            return self.preview
        unused = [role == "unused" for _, role in self.preview[0].cells]
        if any(len(row.cells) != len(unused) for row in self.preview):
            return self.preview
        order = sorted(range(len(unused)), key=unused.__getitem__)
        return tuple(row._replace(cells=tuple(row.cells[j] for j in order)) for row in self.preview)

    @property
    def menus(self) -> dict[str, str]:
        """What each menu shows."""
        shown = {key: getattr(self.columns, key) or "" for key in _COLUMNS} if self.columns else {}
        return {**shown, "sheet": self.sheet} if self.sheet and len(self.sheets) > 1 else shown

    @property
    def hidden_fields(self) -> dict[str, str]:
        return {"answers": self._written({}), "menus": query_string(self.menus.items())}

    @property
    def buttons(self) -> list[tuple[str, str]]:
        """Each choice's text, and all the answers once it is taken."""
        queries = ({k: [v] if isinstance(v, str) else v for k, v in choice.query.items()} for choice in self.choices)
        return [(choice.text, self._written(query)) for choice, query in zip(self.choices, queries, strict=True)]

    @property
    def next_buttons(self) -> list[tuple[str, str]]:
        """The choices that open a further question, which stand in sight."""
        pairs = zip(self.buttons, self.choices, strict=True)
        return [button for button, choice in pairs if not _FURTHER.isdisjoint(choice.query)]

    @property
    def other_buttons(self) -> list[tuple[str, str]]:
        return [button for button in self.buttons if button not in self.next_buttons]

    @property
    def given(self) -> list[tuple[str, str]]:
        """Each answer that no menu or box shows, and all the answers once it is taken back."""
        shown = (*self.menus, "class_sizes" if self.sizes else "")
        return [
            (f"{key.replace('_', ' ')}: {', '.join(texts) or 'none'}", self._written({key: []}))
            for key, texts in self.answers.items()
            if key not in (*shown, "sheet")
        ]

    def _written(self, changed: Query) -> str:
        # The sheet that was found stays, though another might fit the new answers better.
        answers = {**({"sheet": [self.sheet]} if self.sheet else {}), **self.answers, **changed}
        return query_string((key, text) for key, texts in answers.items() for text in texts)
