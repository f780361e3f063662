"""Which model is best? Several models, ranked and tested against the first."""
