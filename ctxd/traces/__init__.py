"""Stack traces: reading them, and finding their frames in the project."""
