"""`topocat check`: readers turn files into located requests, and rules judge them."""
