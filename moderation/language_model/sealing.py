"""The model's key must be read back to be sent, so it is encrypted rather than digested."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac


def seal(key: str) -> str:
    return key and _cipher().encrypt(key.encode()).decode()


def unseal(sealed: str) -> str:
    """Blank once the site's secret key has changed. The server then says that it wants a key."""
    try:
        return _cipher().decrypt(sealed).decode()
    except InvalidToken:
        return ""


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("sealing", "", algorithm="sha256").digest()))
