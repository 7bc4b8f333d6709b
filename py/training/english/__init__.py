"""Recipes for models/english."""
