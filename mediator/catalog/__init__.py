"""The catalog: classes, records and live segments. Its transaction is the library's only commit point."""
