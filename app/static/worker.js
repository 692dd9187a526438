// Runs the core. The page hears of a move only once it is in the browser's database.

import * as database from "./database.js";
import { startInference } from "./inference.js";
import { release } from "./memory.js";
import { fetched, startPython } from "./python.js";

const TICK_MS = 125;
/** The folder is saved at least this often, for files that change with no news, such as backups, and to retry after a failure. */
const SAVE_MS = 3000;
const [LOAD_TRIES, LOAD_PAUSE_MS] = [4, 500];
const MODELS = ["MODELS"];
const LATE_FILES = ["LATE_FILES"];
const BYTES_TO_START = Number("BYTES_TO_START");

let app, folder, python, bytesOf;
let refusal = "";
let saveAt = 0;
let queue = start().catch(stop);

function stop(error) {
  console.error(error);
  const stopped = { cause: error instanceof database.TakenOver ? "" : `${error?.message ?? error}`.trim().split("\n").at(-1) };
  try {
    if (refusal) stopped.backup = answerTo("GET", "/api/history/backup", new Uint8Array()).at(-1);
  } finally {
    postMessage({ stopped });
    return new Promise(() => {});
  }
}

/** Load the saved blocks, with retries because Safari often fails at first. If all fail, nothing is ever saved, since that would replace the games. */
async function savedBlocks(tries = LOAD_TRIES) {
  try {
    return await database.load();
  } catch ({ name }) {
    if (tries > 1) return new Promise((done) => setTimeout(() => done(savedBlocks(tries - 1)), LOAD_PAUSE_MS));
    [refusal, saveAt] = [name, Infinity];
    return [];
  }
}

/** The libraries fetch their own files, so progress is counted in `fetch` itself. */
function countDownloads() {
  const plainFetch = fetch;
  let bytes = 0;
  const count = (chunk) => app || postMessage({ progress: Math.min(1, (bytes += chunk.length) / BYTES_TO_START) });
  self.fetch = async (...given) => {
    const response = await plainFetch(...given);
    if (response.url.startsWith("http")) response.clone().body.pipeTo(new WritableStream({ write: count })).catch(() => {});
    return response;
  };
}

async function start() {
  if (self.name === "counting") countDownloads();
  const models = new Map();
  const loadModel = async (name) => models.set(name, new Uint8Array(await (await fetched(`models/${name}`)).arrayBuffer()));
  let inference;
  [python, inference] = await Promise.all([startPython(), startInference(models), ...MODELS.map(loadModel)]);
  const { begin } = python.pyimport("dicetray_app.start");
  bytesOf = python.pyimport("operator").methodcaller("to_bytes");
  const blocks = await savedBlocks();
  database.whenTakenOver(() => stop(new database.TakenOver()));
  [app, folder] = begin(python.toPy(blocks), python.toPy(models.get("classifier.onnx")), inference, solveApart);
  app.tell_of_saving(refusal);
  await finish({});
  tick();
  Promise.all(LATE_FILES.map(loadModel)).then(() => python.pyimport("dicetray_models").EXPERT.touch(), console.warn);
}

/** Python's result as plain JavaScript. */
function plain(result) {
  const converted = result.toJs({ create_pyproxies: false });
  result.destroy();
  return converted;
}

async function save() {
  saveAt = performance.now() + SAVE_MS;
  try {
    const changes = plain(folder.changes());
    if (changes.length && !(await database.save(changes))) {
      folder.forget_the_copy();
      return await save();
    }
    folder.confirm();
    refusal = "";
  } catch (error) {
    if (error instanceof database.TakenOver) throw error;
    refusal = error.name;
  }
}

async function finish({ mayHaveWritten, ...message }) {
  const news = plain(app.news());
  if (performance.now() >= saveAt || (!refusal && (mayHaveWritten || news.length))) {
    await save();
    app.tell_of_saving(refusal);
    news.push(...plain(app.news()));
  }
  if (news.length || message.id) postMessage({ ...message, news });
}

/** Work is done one piece at a time, and each is saved before the next begins. */
const inTurn = (work) => (queue = queue.then(async () => finish(work() ?? {})).catch(stop));

function tick() {
  inTurn(() => app.tick()).then(() => setTimeout(tick, TICK_MS));
}

function withBytes(bytes, work) {
  const copy = bytesOf(bytes);
  release(bytes);
  try {
    return work(copy);
  } finally {
    copy.destroy();
  }
}

const answerTo = (method, path, bytes) => plain(withBytes(bytes, (body) => app.request(method, path, body)));

onmessage = ({ data: { id, method, path, bytes } }) =>
  inTurn(() => {
    try {
      return { id, mayHaveWritten: !path.startsWith("/api/frame"), answer: answerTo(method, path, bytes) };
    } catch (error) {
      console.error(error); // A fault in one request must not end the game.
      return { id };
    }
  });

function solveApart(problem, ...listeners) {
  const [advance, finished] = listeners.map((each) => each.copy());
  const solver = new Worker("solver.js", { type: "module" });
  const end = (table) => {
    solver.terminate();
    inTurn(() => void withBytes(table, finished));
  };
  solver.onmessage = ({ data }) => (data instanceof Uint8Array ? end(data) : inTurn(() => void advance(data)));
  solver.onerror = () => end(new Uint8Array());
  solver.postMessage(problem.toJs());
  return () => solver.terminate();
}
