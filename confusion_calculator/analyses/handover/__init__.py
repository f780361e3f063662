"""When should a person decide?"""
