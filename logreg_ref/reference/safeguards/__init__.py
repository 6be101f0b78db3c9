"""What the plain algorithm needs in order to be right, or to say why not, on hard data.

Each safeguard wraps the loop in `solvers.descend`, or is entered when that loop meets trouble.

    routes        puts the others together: start here
    choice        which solver to run, and when to use the row space
    standardize   the penalty on standardised columns
    rowspace      fewer variables, for more columns than rows
    newton        Newton's method, watched for trouble
    collinear     new variables, for columns that nearly repeat others
    rounding      the checks that end a hard fit
    exact         sums of products in twice the precision
    constants     columns that can only do the intercept's work
    precision     when rounding hides the optimum
    separation    when there is no optimum

The last three hold decisions only, and the NumPy backend shares them.
"""
