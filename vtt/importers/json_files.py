"""Reading a JSON file, whether it holds a map or a roster."""

import json
from typing import Any

from rules.errors import Refusal


def parse_json(data: bytes) -> Any:
    """Return a JSON file's content, or refuse it and say where it is damaged."""
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise Refusal(f"it is cut short or damaged, at {where}") from None
    except UnicodeDecodeError:
        raise Refusal("it is not saved as UTF-8") from None
    except (ValueError, RecursionError):
        raise Refusal("it is damaged") from None
