// The page's language. A message is its English template, as in gettext, and the tray's come as codes with arguments.

import { request } from "./host.js";
import { preferences } from "./preferences.js";

const CONTEXT_END = "\x04";

/** A request with this header is answered with codes, which `translated` turns into words. */
export const WITH_CODES = { Accept: "application/vnd.dicetray.coded+json" };

export let language = "en";
export let offered = [language];
let translations = {};

/** Load the language that this device has chosen, or else the first of the browser's that the tray has. */
export async function loadLanguage() {
  const wanted = preferences.language || navigator.languages.join();
  const found = await request(`/page/language?wanted=${encodeURIComponent(wanted)}`).then((response) => response.json(), () => ({}));
  if (found.translations) ({ language, offered, translations } = found);
  document.documentElement.lang = language;
  translateMarkup();
}

/** If a value is an element, such as a name, these give the sentence as a list of children, and not as a string. */
export const say = (template, values) => rendered(template, values);
export const sayIn = (context, template, values) => rendered(context + CONTEXT_END + template, values);
export const plural = (one, many, count, values) => rendered(count === 1 ? one : many, { count, ...values });

/** A reviver for `JSON.parse` that turns each coded message into words. A message's `line_number` is copied to the object that holds it. */
export function translated(_, value) {
  if (typeof value?.code !== "string" || !value.arguments) return value;
  if (value.arguments.line_number) this.line_number = value.arguments.line_number;
  return rendered(value.code, value.arguments);
}

export const ownName = (code) => formatted(new Intl.DisplayNames(code, { type: "language" }).of(code), "capital");

/** The JSON of a response to a request `WITH_CODES`. */
export const answerOf = async (response) => JSON.parse(await response.text(), translated);

function rendered(code, values = {}) {
  let template = Object.hasOwn(translations, code) ? translations[code] : code.split(CONTEXT_END).at(-1);
  if (typeof template !== "string") template = template[new Intl.PluralRules(language).select(values.count)] ?? template.other;
  const pieces = [...template.matchAll(/{{|}}|{(\w+)(?::([^}]*))?}|([^{}]+)/g)];
  const parts = pieces.map(([piece, name, format, words]) => (name ? formatted(values[name], format) : (words ?? piece[0])));
  return parts.some((part) => part instanceof Node) ? parts : parts.join("");
}

const numberFormats = {};

/** Format a value by one of the Python format specifiers that the tray's messages use. */
export function formatted(value, format) {
  if (!format) return value;
  if (format === "capital") return value.charAt(0).toUpperCase() + value.slice(1);
  const digits = +(format.match(/\d+/) ?? 0);
  const options = { style: format.endsWith("%") ? "percent" : "decimal", useGrouping: format.includes(","), minimumFractionDigits: digits, maximumFractionDigits: digits };
  return (numberFormats[format] ??= new Intl.NumberFormat(language, options)).format(value);
}

function translateMarkup() {
  for (const element of document.body.querySelectorAll("[aria-label]")) element.setAttribute("aria-label", rendered(element.getAttribute("aria-label")));
  for (const element of document.body.querySelectorAll("button, h2")) element.textContent = rendered(element.textContent);
}
