"""The web application: pages, the JSON API and the SPARQL endpoint."""
