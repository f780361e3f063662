"""Which threshold?"""
