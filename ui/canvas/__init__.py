"""The GM's map, and what it expects of a tool. Items only draw; tools own the input."""
