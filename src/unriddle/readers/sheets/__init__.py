"""A file for each format of workbook. `readers/workbook.py` is the way in."""
