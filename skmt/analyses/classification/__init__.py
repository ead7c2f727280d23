"""One learner for the user's own categories, sentiment and genres: linear SVMs over views of a document."""
