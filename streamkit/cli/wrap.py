"""`streamkit wrap`."""

import click


@click.command("wrap", context_settings={"allow_interspersed_args": False})
@click.option("--prefix", metavar="TEXT", help="Records are the lines of stdout that the program marks with this.")
@click.option("--descriptor", is_flag=True, help="Records are what it writes to the path in $STREAMKIT_RECORDS.")
@click.argument("argv", nargs=-1, required=True, metavar="-- COMMAND...")
def command(prefix: str | None, descriptor: bool, argv: tuple[str, ...]) -> None:
    """Run a program, and keep its records apart from its noise.

    Records go to stdout, without the prefix. Whatever else the program prints goes to stderr, and is counted.
    The exit status is the program's own. On a node, the same command is `python3 -m streamkit.task.wrap`.

    \b
    Examples:
      streamkit wrap --prefix @@ -- mono Map.exe < input.txt
      streamkit wrap --descriptor -- sh -c 'echo noise; echo record >&3'
    """
    if descriptor == (prefix is not None):
        raise click.UsageError("give either --prefix or --descriptor")
    from streamkit.task import wrap

    wrap.main(["--descriptor" if descriptor else f"--prefix={prefix}", "--", *argv])
