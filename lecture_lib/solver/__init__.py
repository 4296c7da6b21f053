"""What finds the answers of `svm`, and quickly those of `pegasos`. A student can skip it."""
