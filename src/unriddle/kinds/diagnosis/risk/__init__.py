"""The key of least risk for a table with errors or chances. `least_risk.py` is the way in."""
