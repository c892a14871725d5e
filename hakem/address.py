"""The site's public address, from which its hosts, cookies and links follow."""

from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

DEFAULT_PORTS = {"http": "80", "https": "443"}


def parse(url: str) -> SplitResult:
    """In the form that a browser sends as `Origin`. Every part is empty if `url` is."""
    if not url:
        return urlsplit("")
    scheme, _, rest = url.strip().lower().partition("://")
    host, port = split_domain_port(rest.removesuffix("/"))
    # A leading dot would make ALLOWED_HOSTS take every subdomain.
    if scheme not in DEFAULT_PORTS or not host or host.startswith("."):
        raise ImproperlyConfigured(
            "HAKEM_URL must be the site's address, in ASCII and without a path, "
            "such as https://hakem.example.org."
        )
    is_default = port in ("", DEFAULT_PORTS[scheme])
    return urlsplit(f"{scheme}://{host}" if is_default else f"{scheme}://{host}:{port}")
