"""The users' data on disk: which folder is a project's, and how a file in it is opened."""
