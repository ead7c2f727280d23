"""The subcommands that read files or change a collection."""
