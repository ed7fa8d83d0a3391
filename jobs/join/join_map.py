#!/usr/bin/env -S python3 -m streamkit.task
"""Tags each row with its table, which the file's name tells."""

from streamkit import task

CUSTOMERS = task.input_name().startswith("customers")


def tagged(line):
    if not line.strip():
        return
    if CUSTOMERS:
        customer, name, town = line.split("\t")
        yield (customer, "customer", ""), (name, town)
    else:
        order, customer, item = line.split("\t")
        yield (customer, "order", order), item


if __name__ == "__main__":
    task.run_mapper(tagged)
