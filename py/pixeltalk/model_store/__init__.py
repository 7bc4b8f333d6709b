"""A model's name, directory or URL to its verified files."""
