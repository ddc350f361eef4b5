"""The web pages: a shared base, the explorer, and the progress of a job."""
