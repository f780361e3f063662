"""My checker flagged some. What is the true rate?"""
