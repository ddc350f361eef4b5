"""The state of all jobs, in SQLite or Postgres. All of RAF's SQL is in this package."""
