"""One reader for each format. A reader locates requests, and never judges or runs them."""
