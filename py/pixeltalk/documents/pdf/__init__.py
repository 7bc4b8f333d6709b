"""PDF: content streams to spans, spans to ordered lines, and lines to paragraphs."""
