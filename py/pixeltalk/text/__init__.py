"""Text front ends: text to words and phones, with offsets into the source."""
