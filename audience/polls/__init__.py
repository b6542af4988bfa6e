"""Polls, by which viewers change the world, and predictions of how its stories end."""
