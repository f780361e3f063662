"""Statistics. Values come from exact integers; only intervals use floating point."""
