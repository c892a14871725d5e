from django.utils.translation import gettext as _


class ConflictError(Exception):
    """What has happened since rules out a sound request. The message is for people."""


class OwnDecisionError(ConflictError):
    pass


class ErasedError(ConflictError):
    def __init__(self) -> None:
        super().__init__(_("This post has been erased."))


class WithdrawnError(ConflictError):
    def __init__(self) -> None:
        super().__init__(_("The author has deleted this post."))
