"""Which addresses a webhook may go to."""

import socket
from concurrent.futures import ThreadPoolExecutor
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings

# Python's `is_global` passes these on some or all of its versions.
SPECIAL = [
    ip_network(network)
    for network in ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32", "2002::/16", "3fff::/20")
]
GLOBAL_UNICAST = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")
# With a call's own deadline, this must stay inside the lease on its endpoint.
LOOKUP_SECONDS = 10


class RefusedAddressError(Exception):
    pass


def permitted_addresses(host: str) -> list[str]:
    """Connect to these and never to the name, which may resolve otherwise the next time.

    Raises RefusedAddressError, or socket.gaierror.
    """
    addresses = _resolve(host)
    if permitted := [address for address in addresses if is_permitted(ip_address(address))]:
        return permitted
    raise RefusedAddressError(addresses[0])


def is_permitted(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address) and (address.ipv4_mapped or address in NAT64):
        address = IPv4Address(address.packed[-4:])
    if any(address in network for network in settings.WEBHOOK_NETWORKS):
        return True
    if address.is_multicast or any(address in network for network in SPECIAL):
        return False
    return address.is_global and (address.version == 4 or address in GLOBAL_UNICAST)


def _resolve(host: str) -> list[str]:
    # The system's resolver takes no timeout, so a slow lookup is left to end in its own thread.
    pool = ThreadPoolExecutor(1)
    lookup = pool.submit(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
    pool.shutdown(wait=False)
    try:
        return [str(address[0]) for *_, address in lookup.result(LOOKUP_SECONDS)]
    except (UnicodeError, OSError) as error:
        raise socket.gaierror(socket.EAI_NONAME, "The host name was not resolved") from error
