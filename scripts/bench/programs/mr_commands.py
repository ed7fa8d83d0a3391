"""Lets mrjob's local runner run any commands."""

from mrjob.job import MRJob
from mrjob.step import MRStep

ROLES = ("mapper", "combiner", "reducer")


class Commands(MRJob):
    def configure_args(self):
        super().configure_args()
        for role in ROLES:
            self.add_passthru_arg(f"--{role}-command")

    def steps(self):
        given = {f"{role}_cmd": getattr(self.options, f"{role}_command") for role in ROLES}
        return [MRStep(**{name: command for name, command in given.items() if command})]


if __name__ == "__main__":
    Commands.run()
