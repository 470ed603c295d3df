"""The disposable index: a SQLite catalogue, and Tantivy for the text. It is made from the notes alone."""
