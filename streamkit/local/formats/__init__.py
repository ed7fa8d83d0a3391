"""How records are read from files and pipes, and written to them."""
