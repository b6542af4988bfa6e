"""Scenes that a video model makes from a storyboard: paying for them, finishing them, and letting them air."""
