"""The rows and columns of features.py."""
