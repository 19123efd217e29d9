"""One module for each subcommand, holding a function of the same name."""
