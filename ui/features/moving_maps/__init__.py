"""Lets moving maps play, and tells the GM when one cannot."""
