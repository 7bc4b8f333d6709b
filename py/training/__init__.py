"""Recipes that make the files in models/. Never shipped."""
