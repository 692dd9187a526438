// What is needed less often: photos, teaching, colours and the list of keys.

import { callerSwitch } from "./caller.js";
import { chooseCamera } from "./cameras.js";
import { hintsSwitch } from "./coach.js";
import { closeDialog, openDialog } from "./dialog.js";
import { $, button, capital, el } from "./dom.js";
import { showHistory } from "./history.js";
import { offered, say } from "./language.js";
import { act, tray } from "./link.js";
import { readPhoto } from "./photo.js";
import { changePlayers } from "./players.js";
import { preferences } from "./preferences.js";
import { reportFault } from "./report.js";
import { teach } from "./teach.js";
import { showTray } from "./tray.js";

const KEYS = {
  Space: "Throw, on the virtual tray",
  "1–6": "Keep or drop that die",
  K: "Keep, or answer yes",
  B: "Bank, stand, or score the box on offer",
  P: "Pass",
  C: "Correct a die",
  E: "Enter a throw by hand",
  U: "Undo",
  Y: "Redo",
  N: "New game",
  R: "Rules",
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
  return el("label", { class: "setting" }, "Colours", el("select", { onchange }, option("", "Automatic"), option("light", "Light"), option("dark", "Dark")));
}

function languageChoice() {
  const option = (value, label) => el("option", { value, lang: value || null, selected: value === (preferences.language ?? "") }, label);
  const ownName = (code) => capital(new Intl.DisplayNames(code, { type: "language" }).of(code));
  const onchange = ({ target }) => {
    preferences.language = target.value;
    location.reload();
  };
  return el("label", { class: "setting" }, say("Language"), el("select", { onchange }, option("", say("Automatic")), offered.map((code) => option(code, ownName(code)))));
}

const item = (label, about, run) => button([label, el("small", {}, about)], () => run());

$("#open-more").onclick = () =>
  openDialog(
    "More",
    el(
      "div",
      { class: "menu two-columns" },
      !tray.state?.kiosk && [
        item("Players and target", "Join, leave, rename, reorder, or play a shorter game", changePlayers),
        item("History", "Past games, best turns, and whether the dice are fair", showHistory),
      ],
      item("Read a photo", "See your own dice read and scored", readPhoto),
      !tray.state?.kiosk && [
        item("Camera", "The virtual tray, a phone or a webcam", chooseCamera),
        item("Teach your dice", "For a set that the tray is unsure of", teach),
        item("That was wrong", "Save the last few throws, to report a fault", reportFault),
        item("Last game", "Swap back to the game before this one", async () => (await act("/page/last-game")) && closeDialog()),
      ],
      item("The tray", tray.state?.kiosk ? "For its owner" : "Sound, calibration, the doctor and paired devices", showTray),
    ),
    callerSwitch(),
    !tray.state?.kiosk && hintsSwitch(),
    themeChoice(),
    languageChoice(),
    el(
      "details",
      {},
      el("summary", {}, "Keys"),
      el("dl", { class: "keys" }, Object.entries(KEYS).map(([key, does]) => [el("dt", {}, el("kbd", {}, key)), el("dd", {}, does)])),
    ),
  );

dark.onchange = applyTheme;
applyTheme();
