"""Turns voices into sound: decoding, mixing and the output device. It knows no campaign."""
