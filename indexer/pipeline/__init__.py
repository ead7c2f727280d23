"""From a source's listing to the catalog, by way of the workers."""
