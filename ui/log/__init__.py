"""The log, and corrections made from it."""
