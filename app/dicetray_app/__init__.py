"""The host that runs the core in a browser's worker, under Pyodide. `static/worker.js` drives it."""
