"""Biohazard gun combat: a roll for each bullet, and body areas."""
