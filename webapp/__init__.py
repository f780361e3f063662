"""The Flask app over the library: routes, guards, the server, and the editor's state.

A request from the page goes through these steps:

- `views` or `importing` unpacks the `state.State` that the page was drawn from.
- `actions` applies what was typed (`boxes`) and any button (`edits`, `comparing`, `thresholds` and others).
- `checking` turns the new state into a scenario, or into problems.
- `page` builds the report and all else that the templates need, and `replies` renders them.

`api` is the JSON API. `server` serves the app through waitress, and `in_browser` runs it on the static site.
"""
