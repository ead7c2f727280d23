"""The JSON API. Importing a module here registers its operations."""
