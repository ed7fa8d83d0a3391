#!/usr/bin/env -S python3 -m streamkit.task
"""An inner join. Orders that match nobody are counted."""

from streamkit import task


def joined(customer, rows):
    details = None
    for (table, order), fields in rows:
        if table == "customer":
            if details not in (None, fields):
                raise ValueError(f"two different rows for the customer {customer}")
            details = fields
        elif details:
            yield order, (fields, *details)
        else:
            task.count("orders without a customer")


if __name__ == "__main__":
    task.run_reducer(joined)
