"""Everything that the templates need to draw one state of the page."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from confusion_calculator.analyses.comparison.question import COMPARISON, kept_rival
from confusion_calculator.analyses.comparison.rival import Rival
from confusion_calculator.analyses.groups.answer import metric_choices
from confusion_calculator.analyses.real_use.question import REAL_USE
from confusion_calculator.analyses.registry import ANALYSES
from confusion_calculator.analyses.scores.question import SCORES
from confusion_calculator.answers import formatting
from confusion_calculator.answers.heat import heat_levels
from confusion_calculator.codecs import link
from confusion_calculator.codecs.draft import Draft, check
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_LINK_LENGTH
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.report.report import Report, build_report
from confusion_calculator.report.working import Working, working
from confusion_calculator.scenario.settings import SETTINGS
from confusion_calculator.stats.estimate import ratio
from webapp.form import form_state, hidden_fields, is_scale
from webapp.presets import Preset, preset_showing
from webapp.prevalence import STOPS, nearest_stop
from webapp.short_names import short_names
from webapp.thresholds import Slider, slider_of

TOO_LONG = "too_long"
_BOX_NAMES = {
    "counts": "Actual {}, predicted {}",
    **{key: setting.label for key, setting in SETTINGS.items()},
    **{field: name for analysis in ANALYSES.values() for field, name in analysis.box_names.items()},
}
_CELL_WIDTHS = (3, 4, 5, 7, 10, 14, 21)


def field_id(field: str) -> str:
    return re.sub(r"[^a-z0-9_]+", "-", field).strip("-")


def _place_of(problem: InputError) -> str:
    """The part of the page that shows a problem's message."""
    name = re.split(r"\W", problem.field or "")[0]
    return "settings" if name in SETTINGS else name if name in ANALYSES else "grid"


def _sum(counts: Iterable[int | None]) -> int | None:
    known = list(counts)
    return None if None in known else sum(filter(None, known))


class Page:
    def __init__(
        self,
        draft: Draft,
        link_problems: Sequence[InputError] = (),
        notice: str = "",
        chosen_class: int = 0,
        imported: bool = False,
    ) -> None:
        self.draft = draft
        self.view = draft.view
        self.notice = notice
        self.imported = imported or draft.uncounted.source is not None
        self.chosen_class = chosen_class
        self.names = draft.names
        self.short_names = short_names(self.names)
        self.is_scale = is_scale(draft)
        self.positive = draft.positive_index
        self.counts, self.matrix, scenario, problems = check(draft)
        self.problems = [*(found for found in link_problems if found.message not in draft.faults), *problems]
        self.scenario = None if link_problems else scenario
        self.stale = self.scenario is None
        brief = not (self.view.open - {SCORES.key} or self.view.explain or self.view.sort)
        self.report: Report | None = build_report(self.scenario, brief=brief) if self.scenario else None
        self.invalid = {field_id(problem.field or ""): f"{_place_of(problem)}-problems" for problem in self.problems}
        self.row_totals = [_sum(row) for row in self.counts]
        self.column_totals = [_sum(column) for column in zip(*self.counts, strict=True)]
        self.total = _sum(self.row_totals)
        self.heat = heat_levels(self.counts)

    def messages(self, place: str) -> list[str]:
        return [self._message(problem) for problem in self.problems if _place_of(problem) == place]

    def _message(self, problem: InputError) -> str:
        field = problem.field or ""
        names = [self.names[int(index)] for index in re.findall(r"\[(\d+)\]", field)]
        box = _BOX_NAMES.get(field.partition("[")[0])
        # A message that is about all the boxes of a kind, or names its own, needs no name in front.
        if box is None or box.count("{}") != len(names) or box.format(*names).casefold() in problem.message.casefold():
            return problem.message
        return f"{box.format(*names)}: {problem.message}"

    @cached_property
    def query(self) -> str:
        return link.encode(self.scenario, self.view) if self.scenario else ""

    @property
    def asks_for_positive(self) -> bool:
        """After an import whose names do not tell."""
        draft = self.draft
        untold = draft.borrowed_names or (self.imported and positive_of(self.names) is None)
        return draft.size == 2 and draft.positive is None and untold

    @property
    def too_long(self) -> bool:
        return len(self.query) > MAX_LINK_LENGTH

    @property
    def link(self) -> str:
        return TOO_LONG if self.too_long else self.query

    @cached_property
    def preset(self) -> Preset | None:
        return preset_showing(self.matrix)

    @cached_property
    def rival(self) -> Rival | None:
        return kept_rival(self.draft.fields)

    @property
    def kept_name(self) -> str:
        return self.rival.names[self.rival.role == "b"] if self.rival else ""

    @property
    def grid_name(self) -> str:
        return self.rival.names[self.rival.role == "a"] if self.rival else ""

    @property
    def file_questions(self) -> list[str]:
        """The keys of the analyses that a file has fed."""
        return [key for key, found in ANALYSES.items() if found.needs_a_file and found.is_filled(self.draft.fields)]

    @property
    def detached(self) -> list[str]:
        """Those of them whose counts the grid no longer holds."""
        faulty = {_place_of(problem) for problem in self.problems}
        return [key for key in self.file_questions if self.scenario and key not in {*self.scenario.asked, *faulty}]

    @property
    def threshold_slider(self) -> Slider | None:
        return slider_of(self.draft)

    @property
    def group_metrics(self) -> dict[str, str]:
        return metric_choices(self.scenario) if self.scenario else {"": "Accuracy"}

    @property
    def lent_questions(self) -> list[str]:
        """The questions that answer with an example's input, though the matrix is no longer that example's."""
        asked = self.scenario.asked if self.scenario and not self.preset else ()
        return [ANALYSES[key].question for key in asked if key in self.draft.lent]

    @property
    def lost_pairing(self) -> bool:
        return bool(self.scenario and self.scenario.asked.get(COMPARISON.key, self.rival) != self.rival)

    @property
    def rival_left_out(self) -> bool:
        """Whether a matrix is being kept for a comparison that the link does not hold."""
        return bool(self.scenario and self.rival and COMPARISON.key not in self.scenario.asked)

    @cached_property
    def working(self) -> Working | None:
        return working(self.report.results, self.view.explain) if self.report and not self.stale else None

    @property
    def prevalence(self) -> float | None:
        """The positive class's share of the real class sizes, once there are any."""
        population = self.scenario.asked.get(REAL_USE.key) if self.scenario and self.draft.size == 2 else None
        return population.sizes[self.positive] / sum(population.sizes) if population else None

    @property
    def slider(self) -> int:
        return STOPS.index(50) if self.prevalence is None else nearest_stop(self.prevalence)

    @property
    def prevalence_text(self) -> str:
        if self.prevalence is None:
            return ""
        odds = f", or 1 in {formatting.count(round(1 / self.prevalence))}" if 0 < self.prevalence <= 0.1 else ""
        return f"{self.names[self.positive]} is {formatting.percent(self.prevalence)}{odds}"

    @property
    def cell_width(self) -> int:
        longest = max(len(text) for row in self.draft.shown_cells for text in row)
        longest = max(
            longest,
            5 if self.view.show != "counts" else 0,
            *(len(self.total_text(total)) - 2 for total in self.column_totals),
        )
        return next((width for width in _CELL_WIDTHS if longest <= width), _CELL_WIDTHS[-1])

    @cached_property
    def shares(self) -> list[str]:
        """What each cell shows in place of its count, row by row. Empty while the grid shows counts."""
        if self.view.show == "counts":
            return []
        by_rows = self.view.show == "rows"
        return [
            formatting.percent(ratio(cases, whole)) if whole and cases is not None else "–"
            for i, row in enumerate(self.counts)
            for j, cases in enumerate(row)
            for whole in [self.row_totals[i] if by_rows else self.column_totals[j]]
        ]

    @staticmethod
    def total_text(total: int | None) -> str:
        return "–" if total is None else formatting.count(total)

    @property
    def hidden_fields(self) -> dict[str, str]:
        return hidden_fields(self.draft)

    @property
    def form_state(self) -> str:
        return form_state(self.draft)

    @property
    def state(self) -> str:
        """What the script paints onto the grid, whose boxes are never replaced while someone types."""
        messages = [self._message(problem) for problem in self.problems[:1]]
        state = {
            "link": self.link,
            "tooLong": self.too_long,
            "stale": self.stale,
            "names": self.names,
            "short": self.short_names if self.short_names != self.names else None,
            "positive": self.positive,
            "scale": self.is_scale,
            "counts": ",".join("" if cases is None else str(cases) for row in self.counts for cases in row),
            "totals": [self.total_text(total) for total in (*self.row_totals, *self.column_totals, self.total)],
            "heat": "".join(self.heat),
            "lit": self.working.cells if self.working else "",
            "shares": self.shares,
            "width": self.cell_width,
            "invalid": self.invalid,
            "slider": self.slider,
            "prevalence": self.prevalence_text,
            "preset": self.preset.name if self.preset else "",
            "announce": messages[0] if messages or not self.report else self.report.sentences[0].text,
        }
        return json.dumps(state, separators=(",", ":"))
