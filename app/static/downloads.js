// The page links to its files by the tray's paths. Here the worker makes them.

import { complain } from "./dialog.js";
import { el } from "./dom.js";
import { request } from "./host.js";
import { answerOf } from "./language.js";

const KEPT_MS = 60_000;

export async function download(path, otherName) {
  const response = await request(path);
  if (!response.ok) return complain((await answerOf(response)).error);
  const href = URL.createObjectURL(await response.blob());
  el("a", { href, download: response.name || otherName }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

addEventListener("click", (event) => {
  const link = event.target.closest("a[download][href^='/']");
  if (!link) return;
  event.preventDefault();
  download(link.getAttribute("href"), link.download);
});
