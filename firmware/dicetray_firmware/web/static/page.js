// Each part draws itself when link.js has news. A new part is one more import.

import { $ } from "./dom.js";
import { connect, on } from "./link.js";
import "./taps.js";
import "./awake.js";
import "./camera.js";
import "./cameras.js";
import "./choices.js";
import "./coach.js";
import "./controls.js";
import "./date.js";
import "./hand.js";
import "./headline.js";
import "./house-rules.js";
import "./leds.js";
import "./more.js";
import "./new-game.js";
import "./pairing.js";
import "./rules.js";
import "./sheet.js";
import "./standings.js";

on("change", () => ($("main").hidden = false));
$("nav").hidden = false;
connect();
