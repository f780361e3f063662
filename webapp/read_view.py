"""What the page shows of a read, and the user's answers as they go to and fro."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_CLASSES_BY_HAND
from confusion_calculator.core.names import natural_order
from confusion_calculator.core.phrases import counted
from confusion_calculator.core.queries import Query, last, parse_query, query_string
from confusion_calculator.core.typed import parse_count
from confusion_calculator.reading import (
    OPTIONS,
    ROLES,
    Choice,
    Columns,
    Doubt,
    Preview,
    Reading,
    Recoding,
    Sheets,
    Sizes,
)
from confusion_calculator.reading.cases.score_columns import class_of

_FURTHER = frozenset(("score", "second_score", "low_scores", "by", "model", "probability_class", "rater"))
_MANY_WORDS = 30
# Menus with more options than these in all take a browser seconds to lay out.
_MOST_OPTIONS = 40_000
# Pastes a square at the selected cell. It is the page's own answer, and none of the reader's.
PLACE = "place"


def answers_in(form: Query) -> Query:
    """The user's answers to the reader: the earlier ones or a pressed choice, and the menus that were changed.

    An untouched menu answers nothing.
    """
    earlier, answers = (dict(parse_query((form.get("answers") or [""])[at])) for at in (0, -1))
    if "sheet" in form and form["sheet"] != earlier.get("sheet"):
        return {"sheet": form["sheet"]}
    drawn, shown = (_roles_in(form, name) for name in ("menus", "shown_menus"))
    chosen = {key: tuple(filter(None, form[key])) for key in ROLES if key in form}
    moved = [key for key, names in chosen.items() if {*names} != {*(drawn | shown).get(key, ())}]
    roles = drawn | shown if moves_from_view(form) else drawn
    if not moved and len(form.get("answers", ())) < 2:
        answers |= _recoded(form, answers)
    for key in moved:
        changed = Columns((), roles).choosing(key, *chosen[key])
        roles = {role: tuple(filter(None, names)) for role, names in changed.items() if role in ROLES and names}
        answers |= changed
    if "score" in moved and (label := class_of(last(form, "score"), form.get("actual_class", ()))):
        answers["positive"] = [label]
    if where := last(form, "where"):
        answers["where"] = [*answers.get("where", ()), where]
    # Sizes and predicted words are those of one axis, so they are asked for again once the axes are swapped.
    if (last(earlier, "rows") == "predicted") != (last(answers, "rows") == "predicted"):
        answers |= {"class_sizes": [], "recode": []}
    elif sizes := form.get("class_sizes"):
        answers["class_sizes"] = sizes if sizes[1:] else [_alone(sizes[0])]
    return {key: texts for key, texts in answers.items() if texts and key in (*OPTIONS, PLACE)}


def _roles_in(form: Query, name: str) -> dict[str, tuple[str, ...]]:
    return {key: tuple(names) for key, names in parse_query(last(form, name)).items()}


def moves_from_view(form: Query) -> bool:
    """Whether a menu was changed that showed a swap or another model. The new reading then takes their place."""
    return any(key in form and tuple(form[key]) != names for key, names in _roles_in(form, "shown_menus").items())


def _recoded(form: Query, answers: Query) -> Query:
    """What the menus of the predicted words say, in place of any earlier answers about those words."""
    meanings = dict(zip(form.get("word", ()), form.get("meaning", ()), strict=False))
    if form.get("meaning") == form.get("meant"):
        return {}

    def is_about_others(text: str) -> bool:
        return not any(text == word or text.startswith(f"{word}=") for word in meanings)

    query = Recoding(form.get("class", ()), meanings).query
    return {key: [*filter(is_about_others, answers.get(key, ())), *texts] for key, texts in query.items()}


def _alone(size: str) -> str:
    """A lone class size without separators, since the reader would take "1,500" for a list."""
    with suppress(InputError):
        return str(parse_count(size)) if size.strip() else size
    return size


def choice_query(choice: Choice) -> Query:
    """A choice's answers as a query."""
    return {key: [value] if isinstance(value, str) else value for key, value in choice.query.items()}


def written(query: Query) -> str:
    """A query as text."""
    return query_string((key, text) for key, texts in query.items() for text in texts)


def headline(reading: Reading, name: str) -> str:
    """The one line that stands by the grid."""
    source = reading.run.source
    line = f"{name}: {source.share if source else counted(reading.matrix.total, 'case')}"
    if source and (models := len(reading.run.cases.models)) > 1:
        line = f"{name}: {counted(source.rows, 'row')}, {models} models"
    if ratings := reading.run.cases.ratings:
        line += f", {ratings.people:,} raters"
        line += f" and {counted(len(ratings.judges), 'judge')}" if ratings.judges else ""
    if sets := reading.run.cases.sets:
        line += f", {counted(len(sets.labels), 'label')}"
    if reading.axes_assumed:
        return f"{line}, {'first column' if reading.columns else 'rows'} taken as actual"
    return line


@dataclass(frozen=True)
class ReadView:
    """How an input was read, or the question that it brought, with the menus and choices that correct it."""

    answers: Query = field(default_factory=dict)
    # A refusal or a question. Without one, the input was read.
    message: str = ""
    headline: str = ""
    notes: Sequence[str] = ()
    choices: Sequence[Choice] = ()
    doubts: Sequence[Doubt] = ()
    preview: Preview = ()
    columns: Columns | None = None
    recoding: Recoding | None = None
    sheets: Sequence[Sheets] = ()
    sizes: Sizes | None = None
    # Whether the input seems to hold only the truth or only the predictions.
    one_sided: bool = False
    text: str = ""

    @property
    def rows(self) -> Preview:
        """The preview's rows. Once a file is read, its counted columns come first, since a wide one's may be out of
        sight.
        """
        if not (self.headline and self.columns and self.preview):
            return self.preview
        unused = [role == "unused" for _, role in self.preview[0].cells]
        if any(len(row.cells) != len(unused) for row in self.preview):
            return self.preview
        order = sorted(range(len(unused)), key=unused.__getitem__)
        return tuple(row._replace(cells=tuple(row.cells[j] for j in order)) for row in self.preview)

    def roles(self, *, in_sight: bool) -> list[str]:
        """The keys of the menus that stand by the grid, or of those that are one click away."""
        columns = self.columns
        if columns is None:
            return []
        if columns.has_raters:
            in_long_form = ["actual"] if columns.actual else []
            one_judge = [] if columns.of("model") else ["predicted"]
            return [*in_long_form, *one_judge, "unit"] if in_sight else ["rater", "item", "model"]
        if columns.has_sets:
            return ["actual", "predicted", *filter(columns.of, ("case", "label")), "unit"] if in_sight else []
        scored, wide = bool(columns.score), len(columns.names) > 2
        keys = [key for key in ROLES if wide or key in ("actual", "predicted", "score")]
        keys = [key for key in keys if key not in ("second" if scored else "second_score", "item", "case", "label")]
        seen = {key for key in keys if (ROLES[key].in_sight or columns.of(key)) and not ROLES[key].several}
        keys.sort(key=lambda key: key not in ("actual", "predicted", "score" if scored else ""))
        if scored:
            seen.discard("predicted")
        return [key for key in keys if (key in seen) == in_sight]

    def title_of(self, role: str) -> str:
        """What stands over a role's menu."""
        with_raters = {"actual": "Rating", "predicted": "Judge", "model": "Several judges"}
        return (
            with_raters[role] if role in with_raters and self.columns and self.columns.has_raters else ROLES[role].title
        )

    @property
    def words(self) -> dict[str, str]:
        """The predicted words that get a menu, each with its class. Of very many, a class's own name gets none."""
        classes, meanings = self.recoding or ((), {})
        if len(meanings) > _MANY_WORDS:
            meanings = {word: label for word, label in meanings.items() if word != label or word not in classes}
        fits = len(meanings) * len(classes) <= _MOST_OPTIONS
        return {word: meanings[word] for word in sorted(meanings, key=natural_order) if fits}

    @property
    def words_in_sight(self) -> bool:
        """Whether the menus stand by the grid: they are few, and some word was given a class of another name."""
        renamed = any(label and label.casefold() != word.casefold() for word, label in self.words.items())
        return renamed and len(self.words) <= MAX_CLASSES_BY_HAND

    @property
    def hidden_fields(self) -> list[tuple[str, str]]:
        """The answers, what the menus were drawn with, and the classes that a column of scores may be named for."""
        columns = self.columns or Columns((), {})
        classes = (("actual_class", label) for label in columns.values.get(columns.actual or "", ()))
        return [("answers", self._written({})), ("menus", written(columns.roles)), ("shown_menus", ""), *classes]

    def buttons(self, choices: Sequence[Choice]) -> list[tuple[str, str]]:
        """Each choice's text, and all the answers once it is taken."""
        return [(choice.text, self._written(choice_query(choice))) for choice in choices]

    @property
    def asked(self) -> list[Choice]:
        """A question's choices, less the pairings that its menus can give."""
        return [choice for choice in self.choices if not (self.words and "recode" in choice.query)]

    @property
    def further(self) -> list[Choice]:
        """The choices that open a further question, which stand in sight."""
        return [choice for choice in self._undoubted if not _FURTHER.isdisjoint(choice.query)]

    @property
    def others(self) -> list[Choice]:
        """The choices that open no further question, which are one click away."""
        return [choice for choice in self._undoubted if _FURTHER.isdisjoint(choice.query)]

    @property
    def _undoubted(self) -> list[Choice]:
        return [choice for choice in self.choices if not any(choice in doubt.choices for doubt in self.doubts)]

    @property
    def given(self) -> list[tuple[str, str]]:
        """Each answer that no menu or box shows, and all the answers once it is taken back."""
        shown = ["sheet", *(ROLES if self.columns else ()), "class_sizes" if self.sizes else ""]
        shown += ["recode"] if self.words else []
        return [
            (f"{key.replace('_', ' ')}: {', '.join(texts) or 'none'}", self._written({key: []}))
            for key, texts in self.answers.items()
            if key not in shown
        ]

    def _written(self, changed: Query) -> str:
        # The sheet that was found stays, though another might fit the new answers better.
        sheet = {"sheet": [sheets.chosen for sheets in self.sheets]} if self.sheets else {}
        return written({**self.answers, **sheet, **changed})
