"""The agreement between several raters, and between them and a judge."""
