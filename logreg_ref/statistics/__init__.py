"""What people fit a model for, once it is fitted.

summary     standard errors, intervals and the likelihood
quality     how well it does on labelled rows
notes       when the penalty on the intercept is costing fit
tables      either, as text and as HTML
"""
