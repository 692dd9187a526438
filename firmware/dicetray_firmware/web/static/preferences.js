// What this device remembers for itself, such as its colours and its caller, and what one tab does.

function storage(name) {
  try {
    return window[name] ?? {};
  } catch {
    return {}; // The browser is set to store nothing.
  }
}

export const preferences = storage("localStorage");
export const thisTab = storage("sessionStorage");
