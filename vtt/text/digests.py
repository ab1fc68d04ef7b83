"""Short fingerprints of texts."""

import hashlib


def digest(text: str) -> str:
    """Return a few characters by which a text is known again without being kept."""
    return hashlib.sha256(text.encode()).hexdigest()[:14]
