"""Search: the query language, the engines and everything computed above them."""
