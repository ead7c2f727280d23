"""Web sources: pages, sites, sitemaps, feeds, OAI-PMH repositories and web searches."""
