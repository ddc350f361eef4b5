"""The private Postgres and Airflow that `raf up` runs."""
