"""What the titles of a collection teach, and how one title is read with that."""
