"""Opens files, and hands their text, sheets or table to the rest of the reader. Start at `files`.

`files` tells each file's kind by its first bytes, and unpacks gzip. From there:

- Text goes to `encodings`, which finds how to decode it.
- A workbook goes to `workbooks`, which makes a grid of each sheet. `sheet_marks` adds what the values do not show, such
  as hidden rows.
- Parquet goes to `tables.parquet`.

Workbooks and Parquet files can unpack to any size, so `packed` checks them first, and has `isolation` read an upload in
a child process with limits. `spooling` turns a stream, such as an upload, into a file that can be read again.
"""
