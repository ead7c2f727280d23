"""The subcommands that only read a collection."""
