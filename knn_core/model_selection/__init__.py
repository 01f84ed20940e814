"""Cross-validation, train/test splits, metrics and the choice of k."""
