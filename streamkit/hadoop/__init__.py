"""Runs a plan through hadoop-streaming.jar, with the site's own client: bundle, submit, watch and diagnose."""
