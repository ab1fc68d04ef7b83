"""Commands and menus for tokens and hordes."""
