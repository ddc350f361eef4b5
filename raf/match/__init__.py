"""Which pairs of offers are one product, and which one model: candidates, comparisons, and the weights for them."""
