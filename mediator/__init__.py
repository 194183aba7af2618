"""The Django apps that hold the catalog, plan statements, drive jobs and serve the site."""
