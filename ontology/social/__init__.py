"""Social Semantic Vectors (Waltinger 2010): from words to Wikipedia's articles and categories, and relatedness."""
