"""New posts of a rare class, written by a language model after a few examples."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import regex

from annotations.language import LANGUAGES, detect_language
from inference.language_model.client import Endpoint, complete
from inference.language_model.prompts import as_data, writing_instructions
from inference.language_model.replies import items_of, object_with

LONGEST_POST = 1000
# From this likeness on, a post is a real person's with a few letters changed.
PARROTED = 0.85
# No database stores these.
_has_no_place = regex.compile(r"[\x00\p{Cs}]").search


def write_posts(
    endpoint: Endpoint, description: str, language: str, count: int, examples: Sequence[str] = ()
) -> list[str]:
    """At most `count`, and perhaps none. Raises LanguageModelError."""
    wanted = {"count": count, "language": LANGUAGES[language], "class": description}
    messages = [writing_instructions(), as_data("user", wanted | {"examples": list(examples)})]
    reply = complete(endpoint, messages, temperature=1)
    given = items_of(object_with("posts", reply)["posts"])[:count]
    texts = (each.get("text") if isinstance(each, dict) else each for each in given)
    posts = (text.strip() for text in texts if isinstance(text, str))
    return [post for post in posts if _is_usable(post, language, examples)]


def _is_usable(post: str, language: str, examples: Sequence[str]) -> bool:
    if not 0 < len(post) <= LONGEST_POST or _has_no_place(post):
        return False
    matchers = (SequenceMatcher(None, post.lower(), each.lower(), False) for each in examples)
    is_parroted = any(matcher.ratio() >= PARROTED for matcher in matchers)
    return not is_parroted and detect_language(post) in (language, "mixed")
