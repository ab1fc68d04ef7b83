"""Characters to and from spreadsheets."""
