"""What the DAGs and the plugin call. Nothing outside this package imports Airflow."""
