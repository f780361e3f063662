"""The cases that are not in a matrix, as parts of a link."""

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.queries import Pairs, Query, last
from confusion_calculator.core.origin import LeftOut, Source, Uncounted
from confusion_calculator.core.typed import parse_count, parse_counts

SINGLES = ("skipped", "unanswered", "counted", "file")
LISTS = ("left_out", "column", "removed")


def to_pairs(uncounted: Uncounted) -> Pairs:
    pairs = [("skipped", str(uncounted.skipped))] if uncounted.skipped else []
    if uncounted.unanswered:
        pairs.append(("unanswered", ",".join(map(str, uncounted.unanswered))))
    if source := uncounted.source:
        pairs += [("file", source.name)] if source.name else []
        pairs.append(("counted", f"{source.counted},{uncounted.source_cases}"))
        pairs += [("left_out", f"{out.rows},{out.first_line},{out.reason}") for out in source.left_out]
        pairs += [("column", f"{role},{name}") for role, name in uncounted.columns]
    return pairs + [("removed", name) for name in uncounted.removed]


def from_query(query: Query) -> Uncounted:
    skipped, removed = parse_count(last(query, "skipped"), "skipped"), tuple(query.get("removed", ()))
    try:
        unanswered = tuple(parse_counts(last(query, "unanswered"))) if "unanswered" in query else ()
        if "counted" not in query:
            return Uncounted(skipped, unanswered, removed=removed)
        rows, cases = parse_counts(last(query, "counted"))
        parts = (text.split(",", 2) for text in query.get("left_out", ()))
        left_out = tuple(LeftOut(reason, parse_count(number), parse_count(line)) for number, line, reason in parts)
    except ValueError:
        raise InputError(
            "The link's account of the rows that were left out is broken. Copy it again.", "link"
        ) from None
    source = Source(rows + sum(out.rows for out in left_out), rows, left_out, last(query, "file"))
    columns = tuple(text.partition(",")[::2] for text in query.get("column", ()))
    return Uncounted(skipped, unanswered, source, cases, removed, columns)
