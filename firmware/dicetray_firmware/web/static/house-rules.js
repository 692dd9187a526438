// The settings that differ from the standard game, named in a line under the buttons.

import { $, el, fill } from "./dom.js";
import { say } from "./language.js";
import { on } from "./link.js";

export const houseRules = ({ house_rules }) => house_rules.length > 0 && [el("b", {}, say("House rules:"), " "), house_rules.map(({ text }) => text).join(" · ")];

const line = el("p", { id: "house-rules" });
$("#controls").after(line);
on("change", (state) => fill(line, houseRules(state)));
