class ConflictError(Exception):
    """What has happened since rules out a sound request. The message is for people."""


class OwnDecisionError(ConflictError):
    pass
