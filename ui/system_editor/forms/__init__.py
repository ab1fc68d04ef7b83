"""Forms that write a part of a system file, for someone who would rather not."""
