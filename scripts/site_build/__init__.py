"""The steps of scripts/build_site.py. They need only the standard library."""
