"""Carries the sitetools command. `python -m sitetools` runs it."""
