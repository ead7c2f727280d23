"""The pages. They read through the API's operations, and their scripts write through them."""
