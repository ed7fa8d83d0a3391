"""The error that the runtime raises about a task's own records or set-up."""


class TaskError(Exception):
    """A mistake that is fully described by its message, so no traceback of ours is shown."""
