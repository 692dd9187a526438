// The browser's copy of the data folder. Only the tab that loaded it last may write to it.

/** Each copy of the app on a site has its own games. */
const NAME = `dicetray:${new URL("..", import.meta.url).pathname}`;
const VERSION = 1;
const OWNER = "owner";

const me = crypto.randomUUID();
const tabs = new BroadcastChannel(NAME);
let database = null;

export class TakenOver extends Error {}

export const whenTakenOver = (listener) => (tabs.onmessage = listener);

function opened() {
  return new Promise((done, fail) => {
    const opening = indexedDB.open(NAME, VERSION);
    opening.onupgradeneeded = () => ["blocks", "tabs"].forEach((name) => opening.result.createObjectStore(name));
    opening.onsuccess = () => done(Object.assign(opening.result, { onversionchange: disconnect, onclose: disconnect }));
    opening.onerror = () => fail(opening.error);
  });
}

function disconnect() {
  database?.close();
  database = null;
}

/** All of `work` is on disk when this returns, or none of it is. After a failure it connects afresh, as Safari needs. */
async function transact(work) {
  try {
    database ??= await opened();
    const transaction = database.transaction(["blocks", "tabs"], "readwrite", { durability: "strict" });
    const result = work(transaction.objectStore("blocks"), transaction.objectStore("tabs"));
    await new Promise((done, fail) => Object.assign(transaction, { oncomplete: done, onabort: () => fail(transaction.error ?? new Error()) }));
    return result;
  } catch (error) {
    disconnect();
    throw error;
  }
}

/** Every block as its file, number and bytes, in order. From now on no other tab can write. */
export async function load() {
  const [keys, contents] = await transact((blocks, owners) => {
    owners.put(me, OWNER);
    return [blocks.getAllKeys(), blocks.getAll()];
  });
  tabs.postMessage(me);
  return keys.result.map((key, index) => [...key, contents.result[index]]);
}

/** A block with no bytes is deleted. Returns false, with nothing saved, if the browser has cleared the database meanwhile. */
export async function save(changes) {
  const owner = await transact((blocks, owners) => {
    const asking = owners.get(OWNER);
    asking.onsuccess = () => {
      if (!asking.result) owners.put(me, OWNER);
      if (asking.result !== me) return;
      for (const [file, number, bytes] of changes) bytes ? blocks.put(bytes, [file, number]) : blocks.delete([file, number]);
    };
    return asking;
  });
  if (owner.result && owner.result !== me) throw new TakenOver();
  return owner.result === me;
}
