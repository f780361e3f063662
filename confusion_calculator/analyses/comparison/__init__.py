"""Is the new model better?"""
