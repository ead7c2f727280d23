"""Who may use the server, and what browsers may do with its answers."""
