"""The stages of a job. Each loads from the store, computes and saves; the command line and the DAGs call the same."""
