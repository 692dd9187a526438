// Dialogs, and passing messages.

import { $, button, capital, el, fill } from "./dom.js";
import { say } from "./language.js";

const toastBox = $("#toast");
let toastTopic;
let fading;
let pressedOn;

/** Show one dialog, in place of any other. */
export function openDialog(title, ...content) {
  closeDialog();
  const dialog = el(
    "dialog",
    {
      "aria-label": title,
      onclose: () => {
        if (dialog.contains(toastBox)) document.body.append(toastBox);
        dialog.remove();
      },
      onmousedown: ({ target }) => (pressedOn = target),
      onclick: ({ target }) => void (target === dialog && pressedOn === dialog && dialog.close()),
      onkeydown: (event) => pressShortcut(dialog, event),
      // Every form is in a dialog and sends its own request, so none may load a new page.
      onsubmit: (event) => event.preventDefault(),
    },
    el("div", { class: "top" }, el("h2", {}, title), button("✕", closeDialog, { class: "plain", "aria-label": say("Close") })),
    el("div", { class: "content" }, content),
    el("p", { class: "problem alert", role: "alert" }),
  );
  document.body.append(dialog);
  dialog.showModal();
  if (!history.state?.dialog) history.pushState({ dialog: true }, "");
  return dialog;
}

function pressShortcut(dialog, event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select, textarea")) return;
  const control = [...dialog.querySelectorAll("[aria-keyshortcuts]")].find((each) => each.getAttribute("aria-keyshortcuts") === event.key);
  if (!control) return;
  event.preventDefault();
  control.click();
  dialog.querySelector(".primary")?.focus(); // Enter then presses the main button.
}

// Back closes a dialog. Its entry in the history outlives one that was closed otherwise, and Back then steps over it.
addEventListener("popstate", ({ state }) => {
  if (state?.dialog || location.hash) return;
  if ($("dialog[open]")) closeDialog();
  else history.back();
});

export const closeDialog = () => $("dialog[open]")?.close();

export function toast(text, topic = "") {
  toastTopic = topic;
  // The toast goes inside an open dialog, which would otherwise cover it.
  const parent = $("dialog[open]") ?? document.body;
  if (toastBox.parentNode !== parent) parent.append(toastBox);
  fill(toastBox, capital(text));
  dropRepeatedToast();
  clearTimeout(fading);
  fading = setTimeout(() => fill(toastBox), 3000 + 50 * text.length);
}

/** Clear the toast if a visible element lists its topic in `data-news`, and so shows the same news. Call this when either appears. */
export function dropRepeatedToast() {
  if ($(`[data-news~="${toastTopic}"]:not([hidden] *)`)) fill(toastBox);
}

/** Say what went wrong, where the user is looking. With no text, take it back. */
export function complain(text = "") {
  const problem = $("dialog[open] .problem");
  if (problem) fill(problem, capital(text));
  else if (text) toast(text);
}
