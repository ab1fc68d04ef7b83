"""The players' view as bytes (MessagePack), for a screen that is not in this program."""

import zlib
from typing import Any

import msgspec
import numpy as np

from vtt.drawables.players import PlayersView


def encode_view(view: PlayersView) -> bytes:
    """Return the view as bytes. Of the map's picture, they hold only the key."""
    return msgspec.msgpack.encode(view, enc_hook=_pack_array)


def decode_view(data: bytes) -> PlayersView:
    return msgspec.msgpack.decode(data, type=PlayersView, dec_hook=_unpack_array)


def _pack_array(array: Any) -> object:
    if isinstance(array, np.generic):
        return array.item()
    return array.dtype.str, array.shape, zlib.compress(array.tobytes(), 1)


def _unpack_array(kind: object, packed: Any) -> object:
    dtype, shape, data = packed
    return np.frombuffer(zlib.decompress(data), dtype).reshape(shape)
