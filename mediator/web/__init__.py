"""The site. Its views build syntax trees, hand them to `execute`, and render the rows."""
