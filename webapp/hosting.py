"""Where the app runs: on a server, or in the visitor's browser as the static site."""

from dataclasses import dataclass

from flask import current_app, has_app_context

# Where the static site's worker puts, in a request's WSGI environment, a function that takes the share of a file read.
ON_PROGRESS = "confusion_calculator.on_progress"


@dataclass(frozen=True)
class Hosting:
    """Whether the app runs in the browser, and where any static site stands."""

    in_browser: bool = False
    # Where a server's Copy link points, if a static site stands there.
    site_url: str = ""

    def href(self, query: str) -> str:
        """A link to the calculator. A browser never sends the fragment, so a file host cannot log it."""
        return f"#{query}" if self.in_browser else f"?{query}"


def hosting() -> Hosting:
    """The running app's hosting, or a server's outside a request."""
    current: Hosting = current_app.config["HOSTING"] if has_app_context() else Hosting()
    return current
