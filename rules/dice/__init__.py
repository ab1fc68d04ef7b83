"""One expression language for rolls, odds and sheet formulas."""
