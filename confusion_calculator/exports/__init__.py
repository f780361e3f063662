"""Every form in which a report leaves: files, the clipboard, the terminal and a notebook.

`formats` lists the file formats. Their writers draw on one of three sources:

- `documents` has rounded tables, for `markdown`, `latex` and `terminal`.
- `tables` has unrounded ones, for `sheets` and `clipboard`.
- `rendering` has the templates, for `pages` and `pictures`.

`json_file` writes the API's reply.
"""
