"""What the daemon and its clients agree on. Every command imports it, so it stays light."""

from typing import Any

Json = dict[str, Any]
RequestId = int | str

# The daemon asks a client for one of its environment variables, such as a model's API key.
ENVIRONMENT = "ctxd/environment"

# Notifications to the daemon.
OVERLAY = "ctxd/overlay"  # an open document's whole text, or null once it is closed
STOP = "ctxd/stop"
