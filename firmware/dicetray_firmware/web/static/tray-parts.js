// What the dialogs under The tray share: fields that save a setting, lists of findings, and polling.

import { openDialog } from "./dialog.js";
import { button, capital, el, labelled } from "./dom.js";
import { language, say, sayIn } from "./language.js";
import { ask, askQuietly } from "./link.js";

let saving = Promise.resolve();

/** A dialog with a way back to the one that it was opened from. */
export function openSection(back, title, ...content) {
  const dialog = openDialog(title, ...content);
  dialog.classList.add("section");
  dialog.querySelector(".top").prepend(button("‹", () => back(), { class: "plain back", "aria-label": say("Back") }));
  return dialog;
}

/** Do `step` again and again, until the dialog is closed. */
export async function whileOpen(dialog, pause, step) {
  while (dialog.open) {
    await step();
    await new Promise((resume) => setTimeout(resume, pause));
  }
}

/** Keep the "camera" or the "leds" in set-up for as long as the dialog is open. */
export async function holdWhileOpen(dialog, part, pause, heard = () => {}) {
  let renewal;
  dialog.addEventListener("close", () => renewal.then(() => askQuietly("/page/setup", { part, on: false })));
  await whileOpen(dialog, pause, async () => heard(await (renewal = askQuietly("/page/setup", { part, on: true }))));
}

/** Changes go one at a time, in order. Gives the settings as they are afterwards, or null. */
export const saveSettings = (changes) => (saving = saving.then(() => ask("/page/settings", { changes })));

export const inMinutes = (minutes) => say("{minutes} min", { minutes: minutes.toLocaleString(language, { useGrouping: false }) });

/** Fields for the settings in `values`. Each saves as it is changed, and goes back if the tray refuses. */
export function fieldsFor(values) {
  function saveOnChange(name, control, read, write) {
    control.dataset.setting = name;
    control.onchange = async () => {
      const saved = await saveSettings({ [name]: read() });
      if (saved) values[name] = saved.values[name];
      else write(values[name]);
    };
    write(values[name]);
    return control;
  }

  return {
    toggle(name, label, about) {
      const box = el("input", { type: "checkbox" });
      return labelled(label, about, saveOnChange(name, box, () => box.checked, (value) => (box.checked = value)));
    },

    /** `words` names a value. One that was set by hand joins those on offer. */
    choice(name, label, about, offered, words = String) {
      const all = new Set([...offered, values[name]].map((value) => JSON.stringify(value)));
      const list = el("select", {}, [...all].map((value) => el("option", { value }, words(JSON.parse(value)))));
      return labelled(label, about, saveOnChange(name, list, () => JSON.parse(list.value), (value) => (list.value = JSON.stringify(value))));
    },

    slider(name, label, about, range, words = String) {
      const [input, shown] = [el("input", { type: "range", ...range, "aria-label": label }), el("span", { "aria-hidden": true })];
      const tell = (value) => input.setAttribute("aria-valuetext", (shown.textContent = words(value)));
      input.oninput = () => tell(+input.value);
      const write = (value) => tell((input.value = value));
      return labelled(label, about, el("span", { class: "slider" }, shown, saveOnChange(name, input, () => +input.value, write)));
    },
  };
}

const VERDICTS = { true: ["good", "✓", sayIn("finding", "Fine")], false: ["bad", "!", sayIn("finding", "To fix")], null: ["", "–", say("Not tried")] };

export const findingRows = (findings) =>
  findings.map(({ check, ok, words }) => {
    const [look, sign, meaning] = VERDICTS[ok];
    return el("li", { class: look }, el("i", { role: "img", "aria-label": meaning }, sign), el("span", {}, el("b", {}, say("{check}:", { check: capital(check) })), " ", words));
  });
