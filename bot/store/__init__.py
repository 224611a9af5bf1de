"""SQLite: all the SQL, and the records that it reads and writes."""
