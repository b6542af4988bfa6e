"""What can be owned, owed, built, hidden and said, and what follows from it. docs/stories.md has the rules."""
