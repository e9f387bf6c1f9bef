"""The compiled kernels, and scoring a batch of formulas with them."""
