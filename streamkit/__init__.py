"""A Python toolkit for Hadoop Streaming. Tasks import this package, so it imports nothing."""
