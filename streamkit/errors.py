"""The one error that the library raises about a user's input. Only the command line prints it."""


class StreamkitError(Exception):
    """Says where the problem is, what it is, and how to fix it."""

    def __init__(self, cause: str, *, fix: str = "", where: str = "", status: int = 1) -> None:
        super().__init__(cause)
        self.cause, self.fix, self.where, self.status = cause, fix, where, status

    def __str__(self) -> str:
        return (f"{self.where}: " if self.where else "") + self.cause + (f"\n  fix: {self.fix}" if self.fix else "")
