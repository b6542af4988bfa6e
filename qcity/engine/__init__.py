"""What moves a town on and changes it across apps: the tick, headless runs, town files, and takedown."""
