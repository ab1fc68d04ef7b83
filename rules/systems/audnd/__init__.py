"""AUDnD: Urban Dead at the table, with skill trees, melee exchanges and rising again."""
