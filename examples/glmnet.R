# glmnet, by the recipe. With the argument `shipped`, it keeps its defaults, apart from alpha = 0.
#
#     logreg-ref check -- Rscript examples/glmnet.R

suppressMessages(library(glmnet))
library(jsonlite)

shipped <- function(X, y, lam) {
  theta <- as.numeric(coef(glmnet(X, cbind(1 - y, y), "binomial", alpha = 0, lambda = lam)))
  list(w = theta[-1], b = unbox(theta[1]))
}

recipe <- function(X, y, lam) {
  # glmnet ignores a constant column. Negating a row and flipping its label leaves the loss as it is.
  A <- cbind(X, 1)
  A[1, ] <- -A[1, ]
  y[1] <- 1 - y[1]
  fit <- glmnet(A, cbind(1 - y, y), "binomial", alpha = 0, lambda = lam / length(y),
                intercept = FALSE, standardize = FALSE, thresh = 1e-20)
  theta <- as.numeric(fit$beta)
  list(w = head(theta, -1), b = unbox(tail(theta, 1)))
}

answer <- function(request) {
  if (request$op != "fit") return(list(unsupported = unbox(TRUE)))
  fit <- if ("shipped" %in% commandArgs()) shipped else recipe
  fit(request$X, request$y, request$lam)
}

input <- file("stdin", "r")
while (length(line <- readLines(input, 1))) {
  reply <- tryCatch(answer(fromJSON(line)), error = function(e) list(error = unbox(e$message)))
  cat(toJSON(reply, digits = NA), "\n", sep = "")  # by default, jsonlite keeps four decimals
  flush(stdout())
}
