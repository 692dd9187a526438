// Starts Python with our packages, for the game's worker and for the one that solves odds.

import { loadPyodide } from "../runtime/pyodide.mjs";

const NEW_LINE = 10;

export async function fetched(path) {
  const response = await fetch(new URL(`../${path}`, import.meta.url));
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response;
}

/** The browser inflates a file many times faster than Python can, so each is gzipped as a whole. */
const inflated = async (path) => new Response((await fetched(path)).body.pipeThrough(new DecompressionStream("gzip")));

/** In the working folder, which Python searches. The files stay where they lie in the archive, which saves both time and memory. */
function layOut(archive, { FS }) {
  let at = archive.indexOf(NEW_LINE) + 1;
  for (const [name, length] of JSON.parse(new TextDecoder().decode(archive.subarray(0, at)))) {
    const path = `${FS.cwd()}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, archive.subarray(at, (at += length)), { canOwn: true });
  }
}

export async function startPython() {
  const starting = inflated("runtime/stdlib.bin").then(async (zip) => loadPyodide({ stdLibURL: URL.createObjectURL(await zip.blob()) }));
  const archives = ["libraries", "dicetray"].map(async (name) => (await inflated(`runtime/${name}.bin`)).arrayBuffer());
  const [python, ...packages] = await Promise.all([starting, ...archives]);
  python.pyimport("gc").disable(); // Nearly all that start-up makes is kept, so looking for garbage would only slow it.
  for (const archive of packages) layOut(new Uint8Array(archive), python);
  return python;
}
