"""Text to typed values: identifiers, quantities, money, and the words of commerce. It imports no other package."""
