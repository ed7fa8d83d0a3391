"""Runs a plan through hadoop-streaming.jar, with the site's own client: bundle, submit, watch and diagnose."""

from streamkit.hadoop.options import Options
from streamkit.hadoop.runner import run

__all__ = ["Options", "run"]
