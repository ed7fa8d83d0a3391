"""MRJob scripts for tests, and mrjob's own runner as the judge of their results."""

import sys
import textwrap

from support import run


def mrjob(body, top=""):
    """The source of a script whose job class has this body."""
    imports = "import os, sys\nfrom mrjob import protocol\nfrom mrjob.job import MRJob\nfrom mrjob.step import *\n"
    job = "class Job(MRJob):\n" + textwrap.indent(textwrap.dedent(body), "    ")
    return f'{imports}{textwrap.dedent(top)}\n{job}\nif __name__ == "__main__":\n    Job.run()\n'


def by_mrjob(script, *args, **options):
    """Run `-r local`, with the settings that start it soonest."""
    quick = ("--no-conf", "--no-bootstrap-mrjob", "--num-cores=1")
    env = {"SETUPTOOLS_USE_DISTUTILS": "stdlib"} if sys.version_info < (3, 12) else {}
    return run(sys.executable, script, "-r", "local", *quick, *args, env=env, **options)


COUNT = """
    def mapper(self, _, line):
        for word in line.split():
            yield word, 1

    def combiner(self, word, counts):
        yield word, sum(counts)

    def reducer(self, word, counts):
        yield word, sum(counts)
"""
