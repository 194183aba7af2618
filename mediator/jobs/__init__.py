"""Long work as catalog rows. Every job is idempotent, so one whose driver died is simply run again."""
