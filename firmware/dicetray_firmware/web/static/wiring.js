// How the tray is built: the way its LED boards are turned and chained, and its pins.

import { el, labelled } from "./dom.js";
import { language, say, sayIn } from "./language.js";
import { fieldsFor, holdWhileOpen, openSection, saveSettings } from "./tray-parts.js";

const RENEW_MS = 2000;
const ORDERS = [[1, 2, 3], [1, 3, 2], [2, 1, 3], [2, 3, 1], [3, 1, 2], [3, 2, 1]];
const GPIOS = Array.from({ length: 26 }, (_, index) => index + 2);

export function matchLeds({ values, pi }, back) {
  const { toggle, choice } = fieldsFor(values);
  const speed = (hertz) => say("{speed} MHz", { speed: (hertz / 1e6).toLocaleString(language) });
  const numbers = Array.from({ length: 12 }, (_, index) => el("span", {}, index + 1));
  const dialog = openSection(
    back,
    say("LED boards"),
    el(
      "div",
      { class: "stack" },
      el("div", { class: "pattern", role: "img", "aria-label": say("1 to 12 in three rows, each upright over a line") }, numbers),
      el("p", { class: "soft" }, pi ? say("The LEDs show a test pattern now. Work down this list until it looks like that.") : say("On a Pi, the LEDs would show this test pattern now.")),
    ),
    el(
      "div",
      {},
      toggle("display.upside_down", say("Upside down"), say("If the whole display is")),
      choice("display.block_orientation", say("Turn each block"), say("Until the lines are underneath"), [-90, 0, 90, 180], (degrees) => `${degrees}°`),
      toggle("display.mirror_blocks", say("Mirror each block"), say("If it is in mirror writing")),
      toggle("display.reverse_blocks", say("Reverse each row"), say("If it reads 4 3 2 1")),
      choice("display.board_order", say("Order of the rows"), say("Until 1 is at the top and 9 at the bottom"), ORDERS, (order) => order.join(", ")),
      choice("display.spi_hz", say("Signal speed"), say("Lower, if stray dots appear"), [5e5, 1e6, 2e6, 4e6, 8e6], speed),
    ),
  );
  dialog.classList.add("side-by-side");
  holdWhileOpen(dialog, "leds", RENEW_MS);
}

/** The pins are saved together, because swapping two of them one at a time would give one pin two jobs. */
export function showPins({ values }, back) {
  function pin(name, value, unset, numbers = GPIOS) {
    const option = (number, label) => el("option", { value: number ?? "", selected: number === (value ?? null) }, label);
    const all = new Set([...numbers, value ?? numbers[0]]);
    return el("select", { name, "data-setting": name }, unset && option(null, unset), [...all].map((number) => option(number, number)));
  }
  const others = { keep: sayIn("printed on a button", "KEEP"), bank: sayIn("printed on a button", "BANK"), undo: sayIn("printed on a button", "UNDO"), buzzer: say("Buzzer"), light: sayIn("lamp", "Light") };
  const onsubmit = async ({ target }) => {
    const form = new FormData(target);
    const numbers = (name) => form.getAll(name).filter(Boolean).map(Number);
    const wanted = [...form.keys()].map((name) => [name, name === "pins.dice" ? numbers(name) : (numbers(name)[0] ?? null)]);
    const changes = wanted.filter(([name, value]) => String(value) !== String(values[name]));
    if (await saveSettings(Object.fromEntries(changes))) back();
  };
  openSection(
    back,
    say("Pins"),
    el("p", { class: "soft" }, say("GPIO numbers, not places on the header. The buzzer’s and the light’s pins are driven, so never give them one that a button is wired to.")),
    el(
      "form",
      { class: "stack", onsubmit },
      el(
        "div",
        { class: "two-columns" },
        [0, 1, 2, 3, 4, 5].map((index) => labelled(say("Die {number}", { number: index + 1 }), "", pin("pins.dice", values["pins.dice"][index], index === 5 && sayIn("pin", "None")))),
        Object.entries(others).map(([name, label]) => labelled(label, "", pin(`pins.${name}`, values[`pins.${name}`]))),
        labelled(say("GPIO chip"), "", pin("pins.chip", values["pins.chip"], sayIn("GPIO chip", "Find it"), [...Array(16).keys()])),
      ),
      el("button", { class: "primary" }, say("Save")),
    ),
  );
}
