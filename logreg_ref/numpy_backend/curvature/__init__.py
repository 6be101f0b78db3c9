"""Two ways to Newton's step, behind the protocol in `protocol`."""
