"""What any answer is made of, before a page or an export draws it.

- Tables and pictures without markup: `blocks`, `sheets`, `charts`, `plots`, `flows` and `heat`.
- Which figures are shown, and their names: `figures`. The same as JSON: `structs`.
- Words: `leads`, `voice` and `designs`, with `formatting` for numbers.
"""
