"""Starts the page's server. This is the one place where the library loads the web app, and only when called."""

import threading
from argparse import Namespace
from functools import cache

from confusion_calculator.core.addresses import site_address
from confusion_calculator.core.limits import MEGABYTE


def open_browser(address: str) -> None:
    """Open an address in the user's browser, without waiting for it."""
    import webbrowser

    # A terminal browser does not return until it is closed.
    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def run(options: Namespace) -> int:
    """Serve the page until the user stops it, and return the exit status."""
    from webapp.memory import keep_giving_back
    from webapp.server import listening

    keep_giving_back()
    server = listening(
        options.host,
        options.port,
        allowed_hosts=options.allow_host,
        url_prefix=options.url_prefix,
        max_upload=options.max_upload_mb * MEGABYTE,
        site_url="" if options.site is None else site_address(options.site),
    )
    print(f"Confusion matrix calculator: {server.address}\nPress Ctrl+C to stop.", flush=True)
    if not options.no_browser:
        open_browser(server.address)
    server.run()
    return 0


@cache
def background_address() -> str:
    """The address of a server on loopback, which starts on the first call and ends with this process."""
    from webapp.server import listening

    server = listening()
    threading.Thread(target=server.run, name="confusion-calculator", daemon=True).start()
    return server.address
