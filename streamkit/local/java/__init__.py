"""The mappers and reducers that Hadoop itself provides as Java classes."""
