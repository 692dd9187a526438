// Reading and scoring a photo of one's own dice. It never counts in the game.

import { mark, paint } from "./camera.js";
import { complain, openDialog } from "./dialog.js";
import { button, capital, el, figure, fill } from "./dom.js";
import { faceRow } from "./faces.js";
import { ask, games, mayPlay, tray } from "./link.js";

const LONGEST_SIDE = 1600;

export async function readPhoto(dropped) {
  const offered = mayPlay() && (await games());
  if (!offered) return;
  const canvas = el("canvas", { role: "img", "aria-label": "Your photo" });
  const marks = el("div", { class: "marks" });
  const picture = el("div", { class: "picture", hidden: true }, canvas, marks);
  const verdict = el("div", { role: "status" });
  const file = el("input", { type: "file", accept: "image/*", hidden: true, onchange: () => file.files[0] && load(file.files[0]) });
  const option = ({ name }) => el("option", { value: name, selected: name === tray.state.game }, capital(name));
  const game = el("select", { onchange: () => picture.hidden || read() }, offered.map(option));

  async function load(chosen) {
    const photo = await createImageBitmap(chosen).catch(() => null);
    if (!photo) return complain("that is not a picture, or this browser cannot open it: save it as JPEG or PNG");
    const scale = Math.min(1, LONGEST_SIDE / Math.max(photo.width, photo.height));
    paint(picture, photo, Math.ceil(photo.width * scale), Math.ceil(photo.height * scale));
    picture.hidden = false;
    read();
  }

  async function read() {
    fill(marks);
    fill(verdict, "Reading…");
    const jpeg = await new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.95));
    const reading = await ask(`/api/read?game=${game.value}`, jpeg);
    fill(marks, reading?.dice.map((die) => mark(die)));
    fill(verdict, reading && told(reading));
  }

  openDialog(
    "Read a photo",
    picture,
    verdict,
    el("div", { class: "drop" }, "Drop a photo here. Dice read best from straight above.", button("Choose a photo", () => file.click(), { class: "primary" }), file),
    el("label", { class: "setting" }, "Score it as", game),
  );
  if (dropped) load(dropped);
}

function told({ dice, sure, score, unscored }) {
  if (!dice.length) return el("p", { class: "verdict" }, "No dice found");
  return [
    el("div", { class: "verdict row wrap" }, dice.length <= 8 && faceRow(dice.map((die) => die.face)), score ? `${capital(score.name)} = ${figure(score.points)}` : `${dice.length} found`),
    el("p", { class: "soft" }, !sure && "The tray would ask before scoring this. ", unscored && `No score: ${unscored}.`),
  ];
}

addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  readPhoto(event.dataTransfer.files[0]);
});
