"""Files: what kind each is, its encoding or sheets, and the limits under which it is read."""
