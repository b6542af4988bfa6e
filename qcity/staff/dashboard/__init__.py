"""The host's dashboard: how each part is doing, and the switches for when one is not."""
