"""Between a town's definition and its rows: founding a town, reshaping a living one, and reading one back."""
