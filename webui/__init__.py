"""The web application: pages, the JSON API and the SPARQL endpoint."""

UPLOAD_BYTES = 256 * 1024**2
