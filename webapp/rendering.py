"""The page's templates and assets."""

from functools import cache
from pathlib import Path

from jinja2 import Environment

from confusion_calculator.analyses.registry import ANALYSES
from confusion_calculator.codecs.link import marked
from confusion_calculator.codecs.texts import GOALS
from confusion_calculator.core import limits
from confusion_calculator.core.queries import padded
from confusion_calculator.exports.formats import FORMATS
from confusion_calculator.exports.rendering import make_environment
from confusion_calculator.reading import ROLES
from confusion_calculator.scenario.display import SHARE_VIEWS
from confusion_calculator.scenario.settings import INTERVALS, SETTINGS
from confusion_calculator.stats.metrics import AVERAGES
from webapp.hosting import hosting
from webapp.presets import PRESET_LINKS, PRESETS
from webapp.prevalence import STOPS


def asset_folder(name: str) -> Path:
    """The folder of templates or static files: inside an installed package, and beside a checkout's."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


@cache
def _environment() -> Environment:
    return make_environment(
        asset_folder("templates"),
        hosting=hosting,
        limits=limits,
        marked_link=marked,
        padded=padded,
        ANALYSES=ANALYSES,
        AVERAGES=AVERAGES,
        FORMATS=FORMATS,
        GOALS=GOALS,
        INTERVALS=INTERVALS,
        PREVALENCE_STOPS=STOPS,
        PRESET_LINKS=PRESET_LINKS,
        PRESETS=PRESETS,
        ROLES=ROLES,
        SETTINGS=SETTINGS,
        SHARE_VIEWS=SHARE_VIEWS,
    )


def render(template: str, **context: object) -> str:
    """One of the page's templates, rendered."""
    return _environment().get_template(template).render(context)
