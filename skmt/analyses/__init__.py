"""What is said of a whole document: its topics, sentiment, genre and the user's own categories."""
