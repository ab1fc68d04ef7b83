"""One expression language for rolls, odds and sheet formulas.

`parse` turns text into a tree of `nodes`, which `evaluate` works out if it is a formula. A roll
goes through `prepare`, which binds a sheet's values into it and checks its limits. Then `roll`
throws it, `real_dice` reads what a person threw, or `odds` gives its distribution.

What a person types in the tray, a note or a table goes through `typed` in place of `parse`.
"""
