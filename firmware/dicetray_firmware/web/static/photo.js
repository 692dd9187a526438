// Photos of one's own dice: played as a throw, or only read and scored.

import { mark, paint } from "./camera.js";
import { complain, openDialog, toast } from "./dialog.js";
import { $, button, capital, el, figure, fill } from "./dom.js";
import { faceName, faceRow } from "./faces.js";
import { packed } from "./host.js";
import { plural, say } from "./language.js";
import { ask, library, mayPlay, tray } from "./link.js";

const LONGEST_SIDE = 1600;
const QUALITY = 0.95;
const UNREADABLE = say("that is not a picture, or this browser cannot open it: save it as JPEG or PNG");

// The input stays in the document, because Safari forgets a detached one while its camera is open.
const photoInput = el("input", { id: "shutter", type: "file", accept: "image/*", capture: "environment", hidden: true, onchange: playPhoto });
document.body.append(photoInput);
const unseen = el("div", {}, el("canvas", {}));
let sending = false;

/** One tap opens the phone's own camera, and the picture that it takes is the throw. */
export const photoButton = ({ can, asking }) =>
  button(say("Photograph a throw"), () => can.photo && photoInput.click(), { class: asking ? null : "primary", "aria-disabled": !can.photo });

async function playPhoto() {
  const [file] = photoInput.files;
  if (!file || sending) return;
  sending = true;
  toast(say("Reading…"));
  const reading = (await draw(file, unseen)) && (await ask("/api/read?play=1", packed(unseen.firstChild, QUALITY)));
  if (reading) toast(say("Seen: {faces}", { faces: facesSeen(reading) }));
  photoInput.value = "";
  sending = false;
}

/** A question mark follows a doubted face, or stands alone if the doubt is about something else. */
function facesSeen({ dice, sure }) {
  const faces = dice.map((die) => faceName(die.face) + (die.sure ? "" : "?")).join(" ");
  return sure || faces.includes("?") ? faces : `${faces} ?`;
}

/** Put a file on the canvas of `picture`, scaled down. Gives whether it could be opened. */
async function draw(file, picture) {
  const photo = await createImageBitmap(file).catch(() => complain(UNREADABLE));
  if (!photo) return false;
  const scale = Math.min(1, LONGEST_SIDE / Math.max(photo.width, photo.height));
  picture.firstChild.width = 0; // This clears it, or the last photo would show through a transparent one.
  paint(picture, photo, Math.ceil(photo.width * scale), Math.ceil(photo.height * scale));
  photo.close();
  return true;
}

export async function readPhoto(dropped) {
  const offered = mayPlay() && ((await library())?.games);
  if (!offered) return;
  const canvas = el("canvas", { role: "img", "aria-label": say("Your photo") });
  const marks = el("div", { class: "marks" });
  const picture = el("div", { class: "picture", hidden: true }, canvas, marks);
  const verdict = el("div", { role: "status" });
  const file = el("input", { type: "file", accept: "image/*", hidden: true, onchange: () => file.files[0] && load(file.files[0]) });
  const option = ({ name, title }) => el("option", { value: name, selected: name === tray.state.game }, title);
  const game = el("select", { onchange: () => picture.hidden || read() }, offered.map(option));

  async function load(chosen) {
    if (!(await draw(chosen, picture))) return;
    picture.hidden = false;
    read();
  }

  async function read() {
    fill(marks);
    fill(verdict, say("Reading…"));
    const reading = await ask(`/api/read?game=${game.value}`, packed(canvas, QUALITY));
    fill(marks, reading?.dice.map((die) => mark(die)));
    fill(verdict, reading && told(reading));
  }

  openDialog(
    say("Read a photo"),
    picture,
    verdict,
    el("div", { class: "drop" }, say("Drop a photo here. Dice read best from straight above."), button(say("Choose a photo"), () => file.click(), { class: "primary" }), file),
    el("label", { class: "setting" }, say("Score it as"), game),
  );
  if (dropped) load(dropped);
}

function told({ dice, sure, score, unscored }) {
  if (!dice.length) return el("p", { class: "verdict" }, say("No dice found"));
  const worth = score ? `${capital(score.name)} = ${figure(score.points)}` : plural("{count} found", "{count} found", dice.length);
  return [
    el("div", { class: "verdict row wrap" }, dice.length <= 8 && faceRow(dice.map((die) => die.face)), worth),
    el("p", { class: "soft" }, !sure && [say("In a game, dicetray would ask before scoring this."), " "], unscored && say("No score: {reason}.", { reason: unscored })),
  ];
}

addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  const { files } = event.dataTransfer;
  // A dialog that asks for a file gets it, as if it had been chosen there.
  const field = $("dialog[open] input[type=file]");
  if (field) Object.assign(field, { files }).dispatchEvent(new Event("change"));
  else if ($("dialog[open]")) complain(say("nothing here takes a file"));
  else if (files[0].name.endsWith(".sqlite")) complain(say("to restore a backup, drop it on More, History, Files"));
  else readPhoto(files[0]);
});
