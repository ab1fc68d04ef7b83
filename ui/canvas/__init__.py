"""Drawing a map. Items only draw; tools own the input."""
