"""The `knn-lab` command and its subcommands."""
