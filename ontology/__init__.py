"""The knowledge base (UNIPedia): text basics, readers, the unifier and the compiled store."""
