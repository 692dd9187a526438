// What is needed less often: photos, teaching, colours and the list of keys.

import { callerSwitch } from "./caller.js";
import { chooseCamera } from "./cameras.js";
import { hintsSwitch } from "./coach.js";
import { closeDialog, openDialog } from "./dialog.js";
import { $, el, labelled, menuItem } from "./dom.js";
import { showHistory } from "./history.js";
import { isApp } from "./host.js";
import { offered, ownName, say, sayIn } from "./language.js";
import { act, tray } from "./link.js";
import { readPhoto } from "./photo.js";
import { changePlayers } from "./players.js";
import { preferences } from "./preferences.js";
import { reportFault } from "./report.js";
import { teach } from "./teach.js";
import { showTray } from "./tray.js";

const KEYS = {
  ...(!isApp && { [sayIn("key", "Space")]: say("Throw, on the virtual tray") }),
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

/** A list that sets one of this device's preferences. Each choice is a value, its words, and perhaps their language. */
function preferenceChoice(name, label, choices, changed) {
  const option = ([value, words, lang]) => el("option", { value, lang, selected: value === preferences[name] }, words);
  const onchange = ({ target }) => {
    preferences[name] = target.value;
    changed();
  };
  return labelled(label, "", el("select", { onchange }, [["", say("Automatic")], ...choices].map(option)));
}

$("#open-more").onclick = () =>
  openDialog(
    say("More"),
    el(
      "div",
      { class: "menu two-columns" },
      !tray.state?.kiosk && [
        menuItem(say("Players and target"), say("Join, leave, rename, reorder, or play a shorter game"), changePlayers),
        menuItem(say("History"), say("Past games, best turns, and whether the dice are fair"), showHistory),
      ],
      menuItem(say("Read a photo"), say("See your own dice read and scored"), readPhoto),
      !tray.state?.kiosk && [
        !isApp && menuItem(say("Camera"), say("The virtual tray, a phone or a webcam"), chooseCamera),
        menuItem(say("Teach your dice"), say("For a set that dicetray is unsure of"), teach),
        !isApp && menuItem(say("That was wrong"), say("Save the last few throws, to report a fault"), reportFault),
        tray.state?.can.last_game && menuItem(say("Last game"), say("Swap back to the game before this one"), async () => (await act("/page/last-game")) && closeDialog()),
      ],
      !isApp && menuItem(say("The tray"), tray.state?.kiosk ? say("For its owner") : say("Sound, calibration, the doctor and paired devices"), showTray),
    ),
    callerSwitch(),
    !tray.state?.kiosk && hintsSwitch(),
    preferenceChoice("theme", say("Colours"), [["light", sayIn("colours", "Light")], ["dark", sayIn("colours", "Dark")]], applyTheme),
    preferenceChoice("language", say("Language"), offered.map((code) => [code, ownName(code), code]), () => location.reload()),
    el(
      "details",
      {},
      el("summary", {}, sayIn("keyboard", "Keys")),
      el("dl", { class: "keys" }, Object.entries(KEYS).map(([key, does]) => [el("dt", {}, el("kbd", {}, key)), el("dd", {}, does)])),
    ),
  );

dark.onchange = applyTheme;
applyTheme();
