"""The mapper of a step that names none, where typed records pass from one streamkit script to another."""

from .run import run_mapper

if __name__ == "__main__":
    run_mapper(lambda pairs: pairs, takes="pair", stream=True)
