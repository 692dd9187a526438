"""Showing and keeping why throws were decided as they were."""
