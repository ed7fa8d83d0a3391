"""The scripts of a job that adds up `user,amount` lines."""

from support import script

SPLITTER = script("""
    def fields(line):
        user, amount = line.split(",")
        yield user, int(amount)
    task.run_mapper(fields)
""")
TOTAL = script("task.run_reducer(lambda user, amounts: [(user, sum(amounts))])")
