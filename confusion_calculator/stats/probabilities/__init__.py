"""How good predicted probabilities are: their losses and their calibration."""
