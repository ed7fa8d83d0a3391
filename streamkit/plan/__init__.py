"""What a job is, apart from where it runs: frozen plans, their inputs and outputs, and results."""
