"""Times today's program beside the first release, as docs/developing/measurements.md tells."""
