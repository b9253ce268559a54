"""What is done to a graph once, at load time: maintenance categories, cycles, specificity."""
