"""Text as one word of a command that the user can paste."""

import re
import shlex
import sys

_PLAIN = re.compile(r"[\w@+=:,./-]+")
# Backslashes are doubled only before a quotation mark.
_MARK = re.compile(r'(\\*)(["%]|\Z)')
# cmd.exe expands %NAME% even within quotes, so a percent sign stands outside them, escaped.
_ESCAPES = {'"': '""', "%": '"^%"', "": ""}


def shell_word(text: str) -> str:
    """The text quoted for cmd.exe on Windows, and for a POSIX shell elsewhere."""
    return _for_cmd(text) if sys.platform == "win32" else shlex.quote(text)


def _for_cmd(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    return '"' + _MARK.sub(lambda match: 2 * match[1] + _ESCAPES[match[2]], text) + '"'
