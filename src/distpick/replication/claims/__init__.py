"""The paper's claims. Each function reads tables and returns a verdict computed from them."""
