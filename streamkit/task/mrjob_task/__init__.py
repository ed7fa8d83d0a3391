"""Runs an unmodified MRJob script as a task. Besides the standard library, it needs only the mrjob package."""
