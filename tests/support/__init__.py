"""Fixtures, doubles and builders that several packages' tests share."""
