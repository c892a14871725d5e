import json
import re
from collections.abc import Mapping
from itertools import islice
from typing import IO, Any

from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser

# Five times what 1,000 posts take. A value of three bytes may fill a hundred once it is parsed.
MOST_TOKENS = 200_000
TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[,\[{]', re.DOTALL)


class JSONParser(BaseParser):
    """Unlike DRF's own, this takes a byte order mark, and answers deep nesting with a 400."""

    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        try:
            body = stream.read()
            text = body.decode(json.detect_encoding(body), "surrogatepass")
            if _has_too_many_values(text):
                raise ParseError("The JSON holds too many values.")
            return json.loads(text)
        except RecursionError as error:
            raise ParseError("The JSON is nested too deeply.") from error
        except ValueError as error:
            raise ParseError(f"The body is not JSON in UTF-8: {error}") from error


def _has_too_many_values(text: str) -> bool:
    # Counting signs is quick, and settles it unless the posts themselves are full of them.
    if len(text) < MOST_TOKENS or sum(map(text.count, ",[{")) < MOST_TOKENS:
        return False
    return any(islice(TOKEN.finditer(text), MOST_TOKENS, None))
