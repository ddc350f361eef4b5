"""The command line. Each command is a module, which imports what it needs only when it runs."""
