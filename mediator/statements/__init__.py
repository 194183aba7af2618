"""The statements and relations of the library itself. Services add theirs from their own apps."""
