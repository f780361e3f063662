"""The classes of a reading: their order, their names, and labels that stand for no answer."""
