"""The ways in which a scenario comes in and goes out as data: texts, links, JSON and the reader's results."""
