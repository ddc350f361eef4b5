"""A page to its offers: what it sells, at which price, and what it says about it."""
