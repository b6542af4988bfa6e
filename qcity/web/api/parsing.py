"""Request bodies: one small JSON object, or a refusal that says what it was instead."""

import json
from collections.abc import Mapping
from typing import IO, Any

from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser

from qcity.engine.nesting import nested_beyond

BODY_BYTES = 16 * 1024
DEPTH = 8


class SmallJSONParser(BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        body = stream.read(BODY_BYTES + 1)
        if len(body) > BODY_BYTES:
            raise ParseError(f"The request is too long: a body may have {BODY_BYTES} bytes at most.", "too_large")
        too_deep = ParseError(f"The JSON is nested more than {DEPTH} levels deep.", "too_deep")
        try:
            value = json.loads(body)  # Given bytes, this reads a byte-order mark and UTF-16 too.
        except RecursionError:
            raise too_deep from None
        except UnicodeDecodeError:
            raise ParseError("The body is not UTF-8 text.", "malformed") from None
        except json.JSONDecodeError as error:
            raise ParseError(f"The body is not valid JSON. {error}.", "malformed") from None
        except ValueError:
            raise ParseError("The JSON holds a number with too many digits.", "malformed") from None
        if nested_beyond(value, DEPTH):
            raise too_deep
        if not isinstance(value, dict):
            raise ParseError("The body must be a JSON object.", "malformed")
        return value
