"""Questions about the code around a definition, answered as lists rather than packs."""
