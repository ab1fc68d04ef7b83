"""Getting ready: imports, the list of scenes, notes, tables, exports and print."""
