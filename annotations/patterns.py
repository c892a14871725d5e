"""Parts of a post that are not its wording."""

LINK = r"(?i:https?://|www\.)\S+"
HANDLE = r"@[A-Za-z0-9_]{1,30}"
