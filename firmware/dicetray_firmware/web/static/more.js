// What is needed less often: photos, teaching, colours and the list of keys.

import { callerSwitch } from "./caller.js";
import { chooseCamera } from "./cameras.js";
import { hintsSwitch } from "./coach.js";
import { closeDialog, openDialog } from "./dialog.js";
import { $, button, el } from "./dom.js";
import { showHistory } from "./history.js";
import { offered, ownName, say, sayIn } from "./language.js";
import { act, tray } from "./link.js";
import { readPhoto } from "./photo.js";
import { changePlayers } from "./players.js";
import { preferences } from "./preferences.js";
import { reportFault } from "./report.js";
import { teach } from "./teach.js";
import { showTray } from "./tray.js";

const KEYS = {
  [sayIn("key", "Space")]: say("Throw, on the virtual tray"),
  "1–6": say("Keep or drop that die"),
  K: say("Keep, or answer yes"),
  B: say("Bank, stand, or score the box on offer"),
  P: sayIn("button", "Pass"),
  C: say("Correct a die"),
  E: say("Enter a throw by hand"),
  U: say("Undo"),
  Y: say("Redo"),
  N: say("New game"),
  R: say("Rules"),
};

const dark = matchMedia("(prefers-color-scheme: dark)");

function applyTheme() {
  document.documentElement.dataset.theme = preferences.theme || (dark.matches ? "dark" : "light");
}

function themeChoice() {
  const option = (value, label) => el("option", { value, selected: value === (preferences.theme ?? "") }, label);
  const onchange = ({ target }) => {
    preferences.theme = target.value;
    applyTheme();
  };
  return el("label", { class: "setting" }, say("Colours"), el("select", { onchange }, option("", say("Automatic")), option("light", sayIn("colours", "Light")), option("dark", sayIn("colours", "Dark"))));
}

function languageChoice() {
  const option = (value, label) => el("option", { value, lang: value || null, selected: value === (preferences.language ?? "") }, label);
  const onchange = ({ target }) => {
    preferences.language = target.value;
    location.reload();
  };
  return el("label", { class: "setting" }, say("Language"), el("select", { onchange }, option("", say("Automatic")), offered.map((code) => option(code, ownName(code)))));
}

const item = (label, about, run) => button([label, el("small", {}, about)], () => run());

$("#open-more").onclick = () =>
  openDialog(
    say("More"),
    el(
      "div",
      { class: "menu two-columns" },
      !tray.state?.kiosk && [
        item(say("Players and target"), say("Join, leave, rename, reorder, or play a shorter game"), changePlayers),
        item(say("History"), say("Past games, best turns, and whether the dice are fair"), showHistory),
      ],
      item(say("Read a photo"), say("See your own dice read and scored"), readPhoto),
      !tray.state?.kiosk && [
        item(say("Camera"), say("The virtual tray, a phone or a webcam"), chooseCamera),
        item(say("Teach your dice"), say("For a set that the tray is unsure of"), teach),
        item(say("That was wrong"), say("Save the last few throws, to report a fault"), reportFault),
        item(say("Last game"), say("Swap back to the game before this one"), async () => (await act("/page/last-game")) && closeDialog()),
      ],
      item(say("The tray"), tray.state?.kiosk ? say("For its owner") : say("Sound, calibration, the doctor and paired devices"), showTray),
    ),
    callerSwitch(),
    !tray.state?.kiosk && hintsSwitch(),
    themeChoice(),
    languageChoice(),
    el(
      "details",
      {},
      el("summary", {}, sayIn("keyboard", "Keys")),
      el("dl", { class: "keys" }, Object.entries(KEYS).map(([key, does]) => [el("dt", {}, el("kbd", {}, key)), el("dd", {}, does)])),
    ),
  );

dark.onchange = applyTheme;
applyTheme();
