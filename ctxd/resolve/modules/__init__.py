"""From manifests and imports to files: one module for each way of arranging them."""
