"""Users' files, as data to fit or to score.

text     a file's lines           layout    separator, title rows and header
numbers  how a number is spelled  table     a table's rows, a chunk at a time
bulk     NumPy's quicker way      libsvm    the sparse format
dataset  all of a file, to fit    scoring   a file as a stream of logits
"""
