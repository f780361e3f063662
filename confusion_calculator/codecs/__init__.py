"""The ways in which a scenario comes in and goes out as data: links, JSON, typed texts and the reader's results.

Everything that is stored goes through a `Summary`:

    Scenario --summary--> Summary --link, request--> a link, or JSON
    Scenario <--rebuilding-- Summary <--link, request-- a link, or JSON

Storing a scenario:

- `summary`: the `Summary` record, and how a scenario is made to fit in one. Start here for what is kept and lost.
- `reducing`: drops probabilities, and keeps the figures that come from them.
- `packing`: a run's rows as one short text, where counts do not tell enough. `packed_format` has its records, and
  `packed_ratings` its part for several raters.
- `rebuilding` and `rebuilding_scores`: a summary back into cases.

The formats:

- `link`: a scenario as a query string, and back. `link_parts` spells each part of the summary.
- `texts`: the grid, settings and questions as texts, for links and the page's boxes alike.
- `request` and `reply`: the API's JSON, which the Python interface shares. `validation` words its errors.

From the reader: `readings` makes a scenario of what was read, and `baselines` reads an earlier run for the gates.
"""
