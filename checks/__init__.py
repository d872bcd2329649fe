"""Checks against reference data that is not part of the project. Run with `pytest checks`."""
