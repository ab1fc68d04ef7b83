"""Importing files, and copying from another campaign."""
