"""The Progress tab: where a job stands, what each iteration found, and the result files."""
