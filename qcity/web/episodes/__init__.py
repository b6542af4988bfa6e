"""Episodes as visitors meet them: pages, the feed and the files."""
