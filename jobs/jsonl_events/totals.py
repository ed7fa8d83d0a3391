"""Shipped because it lies beside the scripts."""


def add(rows):
    """Sum by column. A mean cannot be combined, but its sum and its count can."""
    return [sum(column) for column in zip(*rows)]
