"""The template environment that the page and the HTML and SVG exports share."""

import re
from collections.abc import MutableMapping
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.ext import Extension

from confusion_calculator.core import limits
from confusion_calculator.core.phrases import counted
from confusion_calculator.stats.class_metrics import AVERAGED, CLASS_METRICS
from confusion_calculator.stats.metric import VOCABULARIES
from confusion_calculator.stats.metrics import AVERAGES, CATALOGUE
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS
from webapp import charts, figures, formatting, fragments, heat
from webapp.draft import SHARE_VIEWS
from webapp.presets import PRESETS
from webapp.scenario import INTERVALS


def asset_folder(name: str) -> Path:
    """An installed copy has its assets inside the package, and a checkout has them beside it."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


class _Unindented(Extension):
    """Drops the templates' layout, whose every gap between table cells is a node for the browser to morph."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        source = re.sub(r"\n[ ]+", "\n", source)
        return re.sub(r"(</?(?:table|thead|tbody|tfoot|tr|th|td|div|dl|dt|dd|ul|ol)\b[^<>]*>)\n", r"\1{#\n#}", source)


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A plain copy. Jinja's own live view is slow to copy, which every include and import does."""
        return {**self.globals, **(d or {})}


@cache
def environment() -> Environment:
    found = _Environment(
        loader=FileSystemLoader(asset_folder("templates")),
        autoescape=True,
        extensions=[_Unindented],
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    found.globals.update(
        figure=fragments.figure,
        fragments=fragments,
        term=fragments.term,
        charts=charts,
        figures=figures,
        fmt=formatting,
        counted=counted,
        heat=heat,
        limits=limits,
        AVERAGED=AVERAGED,
        AVERAGES=AVERAGES,
        CATALOGUE=CATALOGUE,
        CLASS_METRICS=CLASS_METRICS,
        INTERVALS=INTERVALS,
        OVERALL_METRICS=OVERALL_METRICS,
        PRESETS=PRESETS,
        SHARE_VIEWS=SHARE_VIEWS,
        VOCABULARIES=VOCABULARIES,
    )
    return found


def render(template: str, **context: object) -> str:
    return environment().get_template(template).render(context)
