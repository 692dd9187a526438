// Seating a computer player in the new-game form. Its name is all that makes it one.

import { el } from "./dom.js";

const STRENGTHS = ["Easy", "Medium", "Hard"];

/** `taken()` gives the names so far, and `add(name)` seats one more. */
export function opponentChooser(taken, add) {
  const onchange = ({ target }) => {
    const names = taken().map((name) => name.toLowerCase());
    let name = target.value;
    for (let number = 2; names.includes(name.toLowerCase()); number++) name = `${target.value} ${number}`;
    target.value = "";
    add(name);
  };
  const options = STRENGTHS.map((strength) => el("option", {}, `${strength} Bot`));
  return el("select", { onchange, class: "bots", "aria-label": "Add a computer player" }, el("option", { value: "", hidden: true }, "Add a bot"), options);
}
