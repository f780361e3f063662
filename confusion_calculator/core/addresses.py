"""The address of a static site, to which links are handed in the fragment."""

from urllib.parse import urlsplit

from confusion_calculator.core.errors import InputError, quoted


def site_address(text: str) -> str:
    """The site's first page, without any link that was copied with it."""
    try:
        parts = urlsplit(text.strip())
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise InputError(
            f"{quoted(text)} is no site's address. Give all of it, as in https://example.org/calc/.", "site"
        )
    return f"{parts.scheme}://{parts.netloc}{parts.path.removesuffix('/index.html').rstrip('/')}/"
