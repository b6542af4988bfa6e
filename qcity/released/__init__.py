"""Released names that have since moved or been superseded. They keep working, and nothing in Q City uses them."""
