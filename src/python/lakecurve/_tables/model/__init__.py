"""What the operations need of a table format, and the data that passes between them."""
