"""Can I trust its probabilities?"""
