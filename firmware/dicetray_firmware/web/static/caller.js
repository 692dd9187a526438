// The caller speaks the game through the browser's own voice. Screen readers always get the same sentences.

import { toast } from "./dialog.js";
import { $, el, labelled } from "./dom.js";
import { language, say } from "./language.js";
import { on } from "./link.js";
import { preferences } from "./preferences.js";

const MOST_WAITING = 2;
const MOST_LINES = 5;

const speech = window.speechSynthesis;
const isOn = () => Boolean(speech) && preferences.caller === "on";
const voices = () => speech?.getVoices().filter(({ lang }) => lang.startsWith(language)) ?? [];

let calls = [];
let shown;
let asked = "";
let hasNoVoice = false;
/** Utterances that have not ended. Chrome loses the events of one that nothing refers to. */
const waiting = new Set();

function speak(text) {
  // Speech that has fallen behind is dropped, so that it does not delay the throw that is on the table now.
  if (waiting.size > MOST_WAITING) stopSpeaking();
  const utterance = new SpeechSynthesisUtterance(text);
  const voice = voices().find(({ name }) => name === preferences.voice);
  Object.assign(utterance, voice ? { voice, lang: voice.lang } : { lang: language });
  utterance.onend = () => waiting.delete(utterance);
  utterance.onerror = ({ error }) => {
    waiting.delete(utterance);
    if (error === "not-allowed") toast(say("Tap the page, so that the browser lets the caller speak."));
    else if (!["canceled", "interrupted"].includes(error) && !hasNoVoice) {
      hasNoVoice = true;
      toast(say("This browser has no voice for the caller."));
    }
  };
  waiting.add(utterance);
  speech.speak(utterance);
}

function stopSpeaking() {
  waiting.clear();
  speech.cancel();
}

function announce(text) {
  // Each announcement gets a new line, so that the same news twice is read out twice.
  const log = $("#spoken");
  log.append(el("p", {}, text));
  if (log.children.length > MOST_LINES) log.firstChild.remove();
  if (isOn()) speak(text);
}

on("call", (call) => calls.push(call));

// The tray sends a change's "call" before its state, so calls are gathered and then spoken with the state's question.
on("change", (state) => {
  if (state === shown) return;
  const question = state.spoken_question;
  const news = [...calls, question !== asked && question].filter(Boolean);
  [calls, shown, asked] = [[], state, question];
  if (news.length) announce(news.join(" "));
});

// After a reload, Safari speaks only once a tap has made it do so.
addEventListener("click", () => isOn() && speech.speak(new SpeechSynthesisUtterance("")), { once: true, capture: true });

/** For a device whose screen may face away. It does nothing once the caller has been switched on or off. Call it in a tap. */
export function callByDefault() {
  if (!speech || preferences.caller !== undefined) return;
  preferences.caller = "on";
  speak(say("The caller is on."));
}

export function callerSwitch() {
  const about = speech ? say("This device speaks throws, totals and whose turn it is") : say("This browser cannot speak");
  const voiceRow = el("label", { class: "setting" });
  const chooseVoice = ({ target }) => {
    preferences.voice = target.value;
    stopSpeaking();
    speak(say("This is the caller."));
  };
  const drawVoices = () => {
    const option = (value, label) => el("option", { value, selected: value === (preferences.voice ?? "") }, label);
    voiceRow.hidden = !isOn() || voices().length < 2;
    voiceRow.replaceChildren(say("Voice"), el("select", { onchange: chooseVoice }, option("", say("The usual")), voices().map(({ name }) => option(name, name))));
  };
  const onchange = ({ target }) => {
    hasNoVoice = false;
    preferences.caller = target.checked ? "on" : "";
    stopSpeaking();
    if (target.checked) speak(say("The caller is on."));
    drawVoices();
  };
  if (speech) speech.onvoiceschanged = drawVoices;
  drawVoices();
  return [labelled(say("Caller"), about, el("input", { type: "checkbox", checked: isOn(), disabled: !speech, onchange })), voiceRow];
}
