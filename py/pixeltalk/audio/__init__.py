"""Audio and subtitle output."""
