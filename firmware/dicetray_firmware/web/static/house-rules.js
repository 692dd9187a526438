// The settings that differ from the standard game, named in a line under the buttons.

import { $, el, figure, fill } from "./dom.js";
import { on } from "./link.js";

function inWords({ name, value }) {
  const words = name.replaceAll("_", " ");
  if (value === "true" || value === "false") return value === "true" ? words : `no ${words}`;
  return `${words} ${/^\d+$/.test(value) ? figure(+value) : value}`;
}

export const houseRules = ({ house_rules }) => house_rules.length > 0 && [el("b", {}, "House rules: "), house_rules.map(inWords).join(" · ")];

const line = el("p", { id: "house-rules" });
$("#controls").after(line);
on("change", (state) => fill(line, houseRules(state)));
