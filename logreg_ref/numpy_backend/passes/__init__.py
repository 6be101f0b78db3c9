"""One pass over the data: a function applied to each block of rows, and the results combined."""
