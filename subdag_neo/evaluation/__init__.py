"""Scoring pages against given groups."""
