"""Files that go out, other than pictures and PDFs."""
