// Starts Python with our packages, for the game's worker and for the one that solves odds.

import { loadPyodide } from "../runtime/pyodide.mjs";

export async function fetched(path) {
  const response = await fetch(new URL(`../${path}`, import.meta.url));
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response;
}

/** The browser inflates a file many times faster than Python can, so each is a plain zip inside a gzip. */
const inflated = async (path) => new Response((await fetched(path)).body.pipeThrough(new DecompressionStream("gzip")));

export async function startPython() {
  const starting = inflated("runtime/stdlib.bin").then(async (zip) => loadPyodide({ stdLibURL: URL.createObjectURL(await zip.blob()) }));
  const archives = ["libraries", "dicetray"].map(async (name) => (await inflated(`runtime/${name}.bin`)).arrayBuffer());
  const [python, ...packages] = await Promise.all([starting, ...archives]);
  python.pyimport("gc").disable(); // Nearly all that start-up makes is kept, so looking for garbage would only slow it.
  for (const zip of packages) python.unpackArchive(zip, "zip", { extractDir: python.sitePackages });
  return python;
}
