"""Building the folder from which a browser, or Node, runs this package under Pyodide."""
