"""Evidence on one arm's reward, as e-processes. docs/evidence.md has the proofs."""
