"""Residents from Character Cards: a stranger's text, cut down to who the character is."""
