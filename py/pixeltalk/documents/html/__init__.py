"""HTML and XHTML to text events."""
