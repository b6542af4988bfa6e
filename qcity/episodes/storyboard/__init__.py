"""One story's best scene as material for a video model: shots, likenesses, lines, first frames and sound."""
