"""What each language changes about resolving. `languages/catalog.py` names each one's class."""
