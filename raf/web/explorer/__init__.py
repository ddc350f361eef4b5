"""The explorer: the same pages under Airflow and from `raf serve`."""
