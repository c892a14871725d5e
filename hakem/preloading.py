from django.urls import get_resolver

from annotations.language import detect_language


def preload() -> None:
    """Before forking, so that the processes share it and no first request waits for it."""
    get_resolver().check()
    detect_language("warm up")
