"""Text basics shared by the knowledge base and the tagger."""
