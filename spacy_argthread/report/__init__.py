"""The digest for readers: the page, Markdown, DOCX and sheets."""
