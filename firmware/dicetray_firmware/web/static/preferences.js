// What this device remembers for itself, such as its colours and its caller.

function storage() {
  try {
    return localStorage;
  } catch {
    return {}; // The browser is set to store nothing.
  }
}

export const preferences = storage();
