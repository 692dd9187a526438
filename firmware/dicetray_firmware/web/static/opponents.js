// Seating a computer player in the new-game form. The tray knows a computer player by its name alone.

import { el } from "./dom.js";
import { say } from "./language.js";

/** The tray knows them by their English names, so only their labels are translated. */
const BOTS = { "Easy Bot": say("Easy Bot"), "Medium Bot": say("Medium Bot"), "Hard Bot": say("Hard Bot") };

/** `taken()` gives the names so far, and `add(name)` seats one more. */
export function opponentChooser(taken, add) {
  const onchange = ({ target }) => {
    const names = taken().map((name) => name.toLowerCase());
    let name = target.value;
    for (let number = 2; names.includes(name.toLowerCase()); number++) name = `${target.value} ${number}`;
    target.value = "";
    add(name);
  };
  const options = Object.entries(BOTS).map(([value, label]) => el("option", { value }, label));
  return el("select", { onchange, class: "bots", "aria-label": say("Add a computer player") }, el("option", { value: "", hidden: true }, say("Add a bot")), options);
}
