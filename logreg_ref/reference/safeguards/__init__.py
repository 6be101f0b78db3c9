"""What the plain algorithm needs in order to be right, or to say why not, on hard data.

Each safeguard wraps the loop in `solvers.descend`, or is entered when that loop meets trouble.
Most are imported only then, to spare a microcontroller's memory.

    routes        puts the others together: start here
    choice        which solver to run, and when to use the row space
    standardize   the penalty on standardised columns
    rowspace      fewer variables, for more columns than rows
    firstorder    gradient descent and L-BFGS, and when Newton's method takes over
    newton        Newton's method, watched for trouble
    collinear     new variables, for columns that nearly repeat others
    rounding      the check that ends a hard fit
    logits        the check that ends a change of variables
    outliers      telling them from separation
    exact         sums of products in twice the precision
    constants     columns that can only do the intercept's work
    dependence    when a column counts as repeating others
    progress      when steps have stopped gaining
    precision     when rounding hides the optimum
    separation    when there is no optimum

The last five hold decisions only, and the NumPy backend shares them.
"""
