"""The command line. It needs no display, and imports Qt only to open the window."""
