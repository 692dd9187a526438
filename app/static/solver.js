// Solves one game's odds, in a worker of its own. It tells percentages, and then the table, which is empty after a failure.

import { startPython } from "./python.js";

onmessage = async ({ data: problem }) => {
  try {
    const python = await startPython();
    const { solve } = python.pyimport("dicetray_core.listeners.solver");
    python.pyimport("gc").enable();
    postMessage(solve(python.toPy(problem), (percent) => postMessage(percent)).toJs());
  } catch (error) {
    console.error(error);
    postMessage(new Uint8Array());
  }
};
