// Dialogs, and passing messages.

import { $, button, capital, el, fill } from "./dom.js";

let fading;

/** Show one dialog, in place of any other. */
export function openDialog(title, ...content) {
  closeDialog();
  const dialog = el(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove(), onmousedown: (click) => click.target === dialog && dialog.close() },
    el("div", { class: "top" }, el("h2", {}, title), button("✕", closeDialog, { class: "plain", "aria-label": "Close" })),
    el("div", { class: "content" }, content),
    el("p", { class: "problem alert", role: "alert" }),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export const closeDialog = () => $("dialog[open]")?.close();

export function toast(text) {
  fill($("#toast"), capital(text));
  clearTimeout(fading);
  fading = setTimeout(() => fill($("#toast")), 3000 + 50 * text.length);
}

/** Say what went wrong, where the user is looking. With no text, take it back. */
export function complain(text = "") {
  const problem = $("dialog[open] .problem");
  if (problem) fill(problem, capital(text));
  else if (text) toast(text);
}
