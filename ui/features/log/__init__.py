"""The log, and corrections from it."""
