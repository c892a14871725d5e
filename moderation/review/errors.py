class ConflictError(Exception):
    """The request was sound, but what has happened since rules it out. The message is for people."""
