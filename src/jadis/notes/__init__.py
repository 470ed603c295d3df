"""Any Markdown file: finding it, and reading its properties, date, kind and passages."""
