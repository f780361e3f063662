"""Tests of the reader. A folder holds those of one subject, and those here try the reader as a whole."""
