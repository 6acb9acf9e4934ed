"""Any annotation as browser tracks: reading it with its own IDs, and the browsers' formats."""
