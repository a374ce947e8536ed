"""The way to a model's server: through which proxy, and trusting which certificates.

httpx is given both, and reads no variable itself: it fails on ranges in NO_PROXY, and knows nothing
of the system's certificates.
"""

import ipaddress
import os
import ssl
from contextlib import suppress
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import certifi
import httpx
import truststore


class BadSetting(Exception):
    """Its text names the variable, and never quotes a proxy's URL, which may hold a password."""


def client(url: str, timeout: float, *, direct: bool) -> httpx.AsyncClient:
    address = None if direct else proxy_for(url)
    # Plain HTTP must not fail over a certificate file that it has no use for.
    is_secure = url.startswith("https:") or (address or "").startswith("https:")
    trusted = _trusted() if is_secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    proxy = _proxy(address, trusted) if address else None
    return httpx.AsyncClient(timeout=timeout, verify=trusted, proxy=proxy, trust_env=False)


def proxy_for(url: str) -> str | None:
    """From the usual variables or, on macOS and Windows, the system's settings."""
    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(parts.netloc.rpartition("@")[2]):
        return None
    if any(_covers(entry.strip(), parts.hostname) for entry in proxies.get("no", "").split(",")):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def is_untrusted(error: BaseException | None) -> bool:
    """Whether a connection failed over the server's certificate."""
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def _covers(entry: str, host: str | None) -> bool:
    """The forms in NO_PROXY that urllib does not know: `10.0.0.0/8`, `::1` and `*.corp.example`."""
    with suppress(ValueError):
        return ipaddress.ip_address(host or "") in ipaddress.ip_network(entry, strict=False)
    return entry.startswith("*") and (host or "").endswith(entry[1:].lower())


def _proxy(address: str, trusted: ssl.SSLContext) -> httpx.Proxy:
    try:
        return httpx.Proxy(address, ssl_context=trusted if address.startswith("https:") else None)
    except (ValueError, httpx.InvalidURL):
        raise BadSetting(
            "the proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY is not an http, https or socks5 URL"
        ) from None


def _trusted() -> ssl.SSLContext:
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    file, folder = os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")
    try:
        # certifi's are for a system that has none, such as a slim container.
        context.load_verify_locations(file or certifi.where(), folder or None)
    except OSError:
        raise BadSetting(f"SSL_CERT_FILE names {file}, which is no file of certificates") from None
    return context
