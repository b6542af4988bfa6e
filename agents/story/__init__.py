"""What residents believe and want, and the moves that follow. Nothing here calls a model."""
