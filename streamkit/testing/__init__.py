"""Finding bugs before the cluster does. Every pytest run loads this package for its plugin, so it imports nothing."""
