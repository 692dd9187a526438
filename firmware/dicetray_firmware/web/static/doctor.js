// The doctor's findings, as they come. On a Pi it can also ask about the LEDs, lamps, buzzer and buttons.

import { button, el, fill } from "./dom.js";
import { plural, say, sayIn } from "./language.js";
import { ask, askQuietly } from "./link.js";
import { findingRows, openSection, whileOpen } from "./tray-parts.js";

const POLL_MS = 400;

export async function callDoctor({ pi }, back) {
  if (!(await ask("/page/doctor", { step: "check" }))) return;
  const [verdict, buttons, findings] = [el("p", { class: "verdict", role: "status" }), el("div", { class: "row wrap" }), el("ul", { class: "findings" })];
  const system = el("p", { class: "soft" });
  const file = el("p", {}, el("a", { href: "/page/doctor/report.txt", download: true }, say("Save a file for a fault report")));
  const versions = el("div", { class: "group" }, file, el("details", {}, el("summary", {}, say("Versions, for a bug report")), system));
  const dialog = openSection(back, say("Doctor"), verdict, buttons, findings, versions);
  let running = true;

  async function begin(step) {
    running = Boolean(await ask("/page/doctor", { step }));
  }

  function draw(report) {
    const { question, question_key, instruction } = report;
    const faults = report.findings.filter(({ ok }) => ok === false);
    const answer = (label, step) => button(label, () => ask("/page/doctor", { step, question: question_key }));
    const summary = faults.length ? plural("{count} to fix", "{count} to fix", faults.length) : say("Nothing to fix");
    fill(verdict, question || instruction || (running ? say("Checking…") : summary));
    fill(
      buttons,
      question && [answer(say("Yes"), "yes"), answer(say("No"), "no")],
      !running && [button(say("Check again"), () => begin("check")), pi && button(say("Guided check of LEDs and buttons"), () => begin("guide"))],
    );
    fill(findings, findingRows(running ? report.findings : [...faults, ...report.findings.filter(({ ok }) => ok !== false)]));
    fill(system, report.system.join(" · "));
    versions.hidden = running;
  }

  dialog.addEventListener("close", () => running && askQuietly("/page/doctor", { step: "stop" }));
  draw({ findings: [], system: [] });
  whileOpen(dialog, POLL_MS, async () => {
    const report = running && (await askQuietly("/page/doctor"));
    if (!report) return;
    running = report.running ?? false;
    draw(report.error ? { findings: [{ check: sayIn("check", "tray"), ok: false, words: report.error }], system: [] } : report);
  });
}
