"""Everything that the templates need to draw one state of the page."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import PurePath

from confusion_calculator.analyses.groups.breakdown import metric_choices
from confusion_calculator.analyses.registry import ANALYSES, asked_in, fed_by
from confusion_calculator.answers import formatting
from confusion_calculator.answers.heat import heat_levels
from confusion_calculator.codecs import link
from confusion_calculator.codecs.summary import needs_its_rows
from confusion_calculator.core.confidence import cut_text
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_LINK_LENGTH
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.typed import plain
from confusion_calculator.report.report import ReportContent, build_report
from confusion_calculator.report.working import Working, working
from confusion_calculator.scenario.comparing import Kept
from confusion_calculator.scenario.display import shares_of
from confusion_calculator.scenario.ordering import ordering_of
from confusion_calculator.scenario.scenario import Scenario
from webapp import comparing, handover, menus
from webapp.checking import OF_A_FILE, check, message_of, other_of, place_of, typed_threshold
from webapp.presets import Preset, preset_showing
from webapp.prevalence import STOPS, nearest_stop
from webapp.short_names import short_names
from webapp.state import State, packed
from webapp.thresholds import Slider, scores_of, slider_of

TOO_LONG = "too_long"
_QUICK_ROWS = 500
_CELL_WIDTHS = (3, 4, 5, 7, 10, 14, 21)


def field_id(field: str) -> str:
    """The id of the box that an error's field names."""
    return re.sub(r"[^a-z0-9_]+", "-", field).strip("-")


def file_stem(title: str) -> str:
    """What a report's downloads are called."""
    return "-".join(re.findall(r"\w+", title.lower()))[:60].strip("-") or "confusion-matrix"


def _sum(counts: Iterable[int | None]) -> int | None:
    known = list(counts)
    return None if None in known else sum(filter(None, known))


class Page:
    """A state, checked and reported on, with all that the templates ask of it."""

    def __init__(
        self, state: State, link_problems: Sequence[InputError] = (), notice: str = "", chosen_class: int = 0
    ) -> None:
        state = handover.with_column(state)
        self.state, self.draft, self.display, self.run = state, state.draft, state.display, state.run
        self.notice, self.chosen_class = notice, chosen_class
        # What the last change took away besides, which the page says with its Undo.
        self.lost = ""
        # Whether more keys may be about to follow.
        self.hurried = False
        # For a question about an earlier run: each answer's text, and its query.
        self.notice_choices: Sequence[tuple[str, str]] = ()
        self.names, self.positive = self.draft.names, state.positive
        self.short_names = short_names(self.names) if self.draft.cells else self.names
        self.is_scale = self.draft.size > 2 and ordering_of(self.names, self.run.view.ordered).is_scale
        self.counts, self.counted, self.edited, scenario, problems = check(state)
        self.problems = [*link_problems, *problems]
        self.scenario = None if link_problems else scenario
        self.stale = self.scenario is None
        self.report = self.report_on(self.scenario)
        self.invalid = {field_id(problem.field or ""): f"{place_of(problem)}-problems" for problem in self.problems}
        self.row_totals = [_sum(row) for row in self.counts]
        self.column_totals = [_sum(column) for column in zip(*self.counts, strict=True)]
        self.total = _sum(self.row_totals)
        self.heat = heat_levels(self.weights or self.counts)

    def report_on(self, scenario: Scenario | None) -> ReportContent | None:
        """The scenario's report, with only the figures that the open sections need."""
        display = self.display
        brief = not (
            display.open - {"scores", "probabilities", "handover", "rearrange"} or display.explain or display.sort
        )
        return build_report(scenario, brief=brief, questions=display.open) if scenario else None

    def messages(self, place: str) -> list[str]:
        """The messages of the problems that one part of the page shows."""
        return [message_of(problem, self.state) for problem in self.problems if place_of(problem) == place]

    @cached_property
    def packed(self) -> str:
        """The state as its hidden field holds it."""
        return packed(self.state)

    @cached_property
    def query(self) -> str:
        """The query of the page's link. Empty while there is a problem, or the link waits."""
        if self.scenario is None or self.link_waits:
            return ""
        return link.encode(self.scenario, self.display, MAX_LINK_LENGTH)

    @property
    def link_waits(self) -> bool:
        """Whether making the link is put off until the typing pauses.

        Many rows take longer to pack into a link than to report on. Any other link is made at once: a second request
        would cost more, and hold up the next key.
        """
        if not (self.hurried and self.scenario and needs_its_rows(self.scenario.run)):
            return False
        cases = self.scenario.run.cases
        return len(cases.ratings.count if cases.ratings else cases) > _QUICK_ROWS

    @property
    def too_long(self) -> bool:
        """Whether the matrix is too large for a link."""
        return len(self.query) > MAX_LINK_LENGTH

    @property
    def link(self) -> str:
        """The query for the address bar, which only says so if it is too long."""
        return TOO_LONG if self.too_long else self.query

    @property
    def positive_is_known(self) -> bool:
        """Whether the positive class was chosen, or shows from the names."""
        shown_by_names = not self.run.cases.origin.borrowed_names and positive_of(self.run.labels[:2]) is not None
        return self.run.view.positive is not None or shown_by_names

    @property
    def asks_for_positive(self) -> bool:
        """Whether to ask for the positive class, after an import whose names do not show it."""
        origin = self.run.cases.origin
        imported = self.state.imported or origin.borrowed_names or origin.source is not None
        return self.draft.size == 2 and imported and not self.positive_is_known and not self.run.cases.ratings

    @property
    def axes(self) -> tuple[str, str]:
        """What the grid's rows and columns hold."""
        first, second = self.run.axes
        return (second, first) if self.state.swapped and self.run.cases.ratings else (first, second)

    @cached_property
    def preset(self) -> Preset | None:
        """The example whose matrix the grid holds, if any."""
        return preset_showing(self.counted.matrix) if self.counted else None

    @cached_property
    def other(self) -> Kept | None:
        """What the grid is compared with."""
        return other_of(Scenario(self.run, kept=self.state.kept))

    @property
    def grid_name(self) -> str:
        """The grid's name in a comparison, such as B."""
        if self.other is None:
            return ""
        return self.other.names[1 if self.other.first else 0]

    @property
    def unmatched(self) -> dict[str, str]:
        """The pairs of classes to offer for matching, where two matrices' names differ."""
        kept = self.state.kept
        if kept and self.counted and "compare-labels" in self.invalid:
            return comparing.unmatched(self.counted.run, kept)
        return {}

    @property
    def lost_pairing(self) -> bool:
        """Whether two models that were compared case by case no longer can be."""
        now = self.scenario and self.scenario.compared
        return bool(now and not now.pairing and self.other and (self.other.pairing or self.state.kept is None))

    @property
    def other_left_out(self) -> bool:
        """Whether a matrix is being kept for a comparison that the link does not hold."""
        return bool(self.scenario and self.other and not self.scenario.is_comparing)

    @cached_property
    def questions(self) -> list[str]:
        """The keys of the analyses that have a section. Those that need a file have one once it has fed them."""
        fed = fed_by(Scenario(self.run))
        return [key for key in ANALYSES if key in fed or key not in OF_A_FILE]

    @property
    def first_questions(self) -> list[str]:
        """The questions that stand right under the summary, with the one that it answers first."""
        lead = self.report.lead.key if self.report else ""
        first = [key for key in self.questions if key == lead or key in OF_A_FILE]
        return sorted(first, key=lambda key: key != lead)

    @property
    def detached(self) -> list[str]:
        """What came with the cases, and does not go with the counts that the grid holds now."""
        if self.counted is None or not (self.edited or self.state.swapped):
            return []
        asked, run = asked_in(self.counted), self.counted.run
        lost = [
            key for key in asked_in(Scenario(self.run)) if key in OF_A_FILE - {"handover", "judge"} and key not in asked
        ]
        lost = [{"agreement": "ratings", "label_sets": "other labels"}.get(key, key) for key in lost]
        design = self.run.cases.design if run.cases.design is None else None
        return lost + ["strata" if role == "stratum" else f"{role}s" for role in (design.columns if design else ())]

    @property
    def groups(self) -> Sequence[str]:
        """The names of the groups that the grid can show."""
        grouping = self.run.cases.grouping
        return grouping.names if grouping and len(grouping.names) > 1 and self.run.knows_groups else ()

    @cached_property
    def threshold_slider(self) -> Slider | None:
        """The threshold's slider, where there are scores."""
        return slider_of(self.state)

    @cached_property
    def cut_stops(self) -> list[str]:
        """The stops of the hand-over's slider. Empty where there is none."""
        return handover.stops_of(self.state) if handover.is_offered(self.state) else []

    @property
    def cut_stop(self) -> int:
        """The stop that the hand-over's slider is at."""
        return self.cut_stops.index(cut_text(self.run.view.cut))

    @property
    def nearest_threshold(self) -> str:
        """The threshold that the grid is at, where pooled scores cannot give the one that was typed."""
        scores = self.scenario and self.scenario.run.scores
        return plain(scores.threshold) if scores and scores.threshold != typed_threshold(self.state) else ""

    @property
    def group_metrics(self) -> dict[str, str]:
        """The metrics that groups can be compared by, with their names."""
        return metric_choices(self.scenario or Scenario(self.run))

    @property
    def provisional_questions(self) -> list[str]:
        """The questions that answer with an example's input, though the matrix is no longer that example's."""
        asked = asked_in(self.scenario) if self.scenario and self.state.provisional and not self.preset else ()
        provisional = {"flagged" if key == "of" else key for key in self.state.provisional}
        return [ANALYSES[key].question for key in asked if key in provisional and key not in OF_A_FILE]

    @cached_property
    def working(self) -> Working | None:
        """The working of the figure that the user opened, if any."""
        return working(self.report.results, self.display.explain) if self.report and not self.stale else None

    @property
    def prevalence(self) -> float | None:
        """The positive class's share of the real class sizes, once there are any."""
        population = self.scenario.population if self.scenario and self.draft.size == 2 else None
        return population.sizes[self.positive] / sum(population.sizes) if population else None

    @property
    def slider(self) -> int:
        """The stop that the prevalence slider is at."""
        return STOPS.index(50) if self.prevalence is None else nearest_stop(self.prevalence)

    @property
    def prevalence_text(self) -> str:
        """The prevalence in words, as in "Disease is 1.0%, or 1 in 100"."""
        if self.prevalence is None:
            return ""
        odds = f", or 1 in {formatting.count(round(1 / self.prevalence))}" if 0 < self.prevalence <= 0.1 else ""
        return f"{self.names[self.positive]} is {formatting.percent(self.prevalence)}{odds}"

    @property
    def cell_width(self) -> int:
        """The width of the grid's boxes, in characters."""
        lengths = [
            5 if self.display.show != "counts" else 0,
            *(len(text) for row in self.state.rows for text in row),
            *(len(self.total_text(total)) - 2 for total in self.column_totals),
        ]
        longest = max(lengths)
        return next((width for width in _CELL_WIDTHS if longest <= width), _CELL_WIDTHS[-1])

    @cached_property
    def shares(self) -> list[str]:
        """What each cell shows in place of its count, row by row. Empty while the grid shows counts."""
        show = self.display.show
        if show == "counts":
            return []
        shares = shares_of(self.weights or self.counts, show)
        return ["–" if share is None else formatting.percent(share) for row in shares for share in row]

    @cached_property
    def weights(self) -> list[list[int]]:
        """A number for each box, in proportion to its weight in the figures. Empty where there are no weights."""
        if not (self.report and self.report.results.weighted and self.counts):
            return []
        return [[*row, 0][: len(self.counts[0])] for row in self.report.results.weights]

    @property
    def weighted_by(self) -> str:
        """What the shares and figures are weighted by, if anything."""
        if self.report and self.report.results.population:
            return "the real class sizes"
        design = self.counted.run.cases.design if self.counted else None
        return quoted(design.columns["weight"]) if design and "weight" in design.columns else ""

    @property
    def at_goal(self) -> dict[str, object] | None:
        """The threshold and its slider's stop, for the script, while they follow the goal."""
        if self.state.threshold_chosen or self.edited or scores_of(self.state) is None:
            return None
        return {"text": self.state.text("threshold"), "stop": self.threshold_slider and self.threshold_slider.stop}

    @property
    def rows_stem(self) -> str:
        """What a download of the file's rows is called first: the file, and any model and group."""
        run = self.run
        model = run.name if run.cases.models[1:] else ""
        return file_stem(f"{PurePath(run.cases.origin.file).stem} {model} {run.view.group or ''}")

    @staticmethod
    def total_text(total: int | None) -> str:
        """A total as text, or a dash while one of its counts has a fault."""
        return "–" if total is None else formatting.count(total)

    @property
    def painted(self) -> str:
        """What the script paints onto the grid, whose boxes are never replaced while someone types."""
        first = message_of(self.problems[0], self.state) if self.problems else ""
        painted = {
            "link": self.link,
            "linkWaits": self.link_waits,
            "tooLong": self.too_long,
            "stale": self.stale,
            "names": self.names,
            "short": self.short_names if self.short_names != self.names else None,
            "positive": self.positive,
            "positiveKnown": self.positive_is_known,
            "scale": self.is_scale,
            "counts": ",".join("" if cases is None else str(cases) for row in self.counts for cases in row),
            "totals": [self.total_text(total) for total in (*self.row_totals, *self.column_totals, self.total)],
            "weights": ",".join(str(weight) for row in self.weights for weight in row),
            "atGoal": self.at_goal,
            "menus": menus.values_shown(self.state),
            "columns": menus.columns_shown(self.state),
            "renamed": menus.classes_renamed(self.state),
            "groupMetrics": self.group_metrics if self.run.cases.grouping else {},
            "heat": "".join(self.heat),
            "lit": self.working.cells if self.working else "",
            "shares": self.shares,
            "width": self.cell_width,
            "invalid": self.invalid,
            "slider": self.slider,
            "prevalence": self.prevalence_text,
            "preset": self.preset.name if self.preset else "",
            "hasRows": bool(self.run.cases.origin.columns),
            "edited": self.edited or not self.state.imported,
            "swapped": self.state.swapped,
            "coarse": bool(self.nearest_threshold),
            "title": self.scenario.title if self.scenario else "",
            "fileStem": file_stem(self.state.text("title")),
            "rowsStem": self.rows_stem,
            "announce": first or (self.report.lead.text if self.report else ""),
        }
        return json.dumps(painted, separators=(",", ":"))
