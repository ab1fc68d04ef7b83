"""Finds where a sound begins, after the tag that holds its title and its cover."""

import re

TAG_HEADER = 10  # bytes
_ID3 = re.compile(rb"ID3[\x02-\x04]\0.([\0-\x7f]{4})", re.DOTALL)


def tag_length(head: bytes) -> int:
    """Return the length of the ID3 tag with which these bytes start, or 0 if there is none."""
    if tag := _ID3.match(head):
        return TAG_HEADER + sum(digit << 7 * place for place, digit in enumerate(tag[1][::-1]))
    return 0
