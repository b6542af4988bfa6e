"""What the public reaches: the pages, the API and the live stream."""
