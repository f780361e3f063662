"""The templates' environment. The page makes its own on top of these templates, so both draw results alike."""

import re
from collections.abc import MutableMapping
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from jinja2 import BytecodeCache, Environment, FileSystemLoader, StrictUndefined
from jinja2.ext import Extension

from confusion_calculator.answers import blocks, charts, figures, flows, formatting, heat
from confusion_calculator.core.phrases import counted
from confusion_calculator.scenario.headline import ON_THE_PAGE
from confusion_calculator.stats.class_metrics import AVERAGED, CLASS_METRICS
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS
from confusion_calculator.stats.ratings import RATING_METRICS

TEMPLATES = Path(__file__).parent / "templates"
STYLES = TEMPLATES / "styles"


class _Unindented(Extension):
    """Drops the templates' layout, whose every gap between table cells is a node for the browser to morph."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        source = re.sub(r"\n[ ]+", "\n", source)
        return re.sub(r"(</?(?:table|thead|tbody|tfoot|tr|th|td|div|dl|dt|dd|ul|ol)\b[^<>]*>)\n", r"\1{#\n#}", source)


class _Environment(Environment):
    compiled: ClassVar[BytecodeCache | None] = None

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A plain copy of the globals. Jinja's own live view is slow to copy, which every include and import does."""
        return {**self.globals, **(d or {})}


def keep_compiled(store: BytecodeCache) -> None:
    """Makes later environments keep their compiled templates in `store`, where compiling would slow the start."""
    _Environment.compiled = store


def make_environment(*folders: Path, **names: object) -> Environment:
    """A Jinja environment that looks in these folders and then in the library's, with `names` as further globals."""
    environment = _Environment(
        loader=FileSystemLoader([*folders, TEMPLATES]),
        autoescape=True,
        extensions=[_Unindented],
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_Environment.compiled,
    )
    environment.tests["a"] = lambda value, kind: isinstance(value, getattr(blocks, kind))
    environment.globals.update(
        drawn=charts.drawn,
        figures=figures,
        fmt=formatting,
        counted=counted,
        heat=heat,
        flows=flows,
        ON_THE_PAGE=ON_THE_PAGE,
        AVERAGED=AVERAGED,
        CLASS_METRICS=CLASS_METRICS,
        OVERALL_METRICS=OVERALL_METRICS,
        RATING_METRICS=RATING_METRICS,
        **names,
    )
    return environment


_environment = cache(make_environment)


def render(template: str, **context: object) -> str:
    """One of the library's templates, rendered."""
    return _environment().get_template(template).render(context)
