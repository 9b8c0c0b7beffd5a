"""One module for each group of LSP methods, each with a `register(server)`."""
