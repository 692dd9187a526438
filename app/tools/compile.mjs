// Compiles each folder's Python in place, with the very Python that the app runs, so that a phone need not.
// Usage: node compile.mjs PYODIDE_FOLDER FOLDER...

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [pyodide, ...folders] = process.argv.slice(2).map((path) => resolve(path));
const { loadPyodide } = await import(pathToFileURL(`${pyodide}/pyodide.mjs`));
const python = await loadPyodide();
const compileall = python.pyimport("compileall");
const undated = python.pyimport("py_compile").PycInvalidationMode.UNCHECKED_HASH;

for (const [number, folder] of folders.entries()) {
  python.mountNodeFS(`/${number}`, folder);
  const options = { legacy: true, quiet: 1, invalidation_mode: undated, stripdir: `/${number}` };
  if (!compileall.compile_dir.callKwargs(`/${number}`, options)) process.exit(1);
}
