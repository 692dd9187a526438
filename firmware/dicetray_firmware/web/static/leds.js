// The tray's LED display, mirrored. A frame comes as hexadecimal: row by row, one bit a dot.

import { $ } from "./dom.js";
import { on } from "./link.js";

const COLUMNS = 32;

const canvas = $("#display canvas");
const pen = canvas.getContext("2d");
const pitch = canvas.width / COLUMNS;
const shown = [];

on("leds", (frame) => {
  for (let dot = 0; dot < 4 * frame.length; dot++) {
    const lit = (parseInt(frame[dot >> 2], 16) & (8 >> dot % 4)) > 0;
    if (lit !== shown[dot]) drawDot((dot % COLUMNS) * pitch, Math.floor(dot / COLUMNS) * pitch, lit);
    shown[dot] = lit;
  }
});

function drawDot(left, top, lit) {
  pen.clearRect(left, top, pitch, pitch);
  pen.beginPath();
  pen.arc(left + pitch / 2, top + pitch / 2, 0.43 * pitch, 0, 2 * Math.PI);
  pen.fillStyle = lit ? "#ff5a3c" : "#291614";
  pen.fill();
}
