"""Checks that a cluster does what jobs need, with an ordinary user's rights, and leaves nothing behind."""
