"""The curator's screens in the admin. They span apps: the world's inputs, the gate for notes, the cast check."""
