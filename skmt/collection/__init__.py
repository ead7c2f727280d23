"""A collection: its catalog, and the projections kept in step with it."""
