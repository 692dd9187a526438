// Building the page. Strings only ever become text nodes, so a name can never be markup.

import { formatted, language } from "./language.js";

export const $ = (selector) => document.querySelector(selector);

/** An element. Attributes may be `onclick` and the like, and `style` an object of properties. */
export const el = (tag, attributes, ...children) => populated(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  populated(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function populated(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (name === "style") Object.entries(value).forEach((property) => node.style.setProperty(...property));
    else if (name.startsWith("aria-") && typeof value === "boolean") node.setAttribute(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** Give `parent` these children. Existing nodes are updated in place, so that the focus and a touch in progress are not lost. */
export function fill(parent, ...children) {
  const wanted = present(children).map((child) => (child instanceof Node ? child : new Text(child)));
  const old = [...parent.childNodes];
  old.slice(wanted.length).forEach((node) => node.remove());
  wanted.forEach((node, index) => (old[index] ? patch(old[index], node) : parent.append(node)));
}

function patch(old, node) {
  if (old.nodeName !== node.nodeName) return old.replaceWith(node);
  if (old instanceof Text) return old.data === node.data || old.replaceWith(node);
  for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of node.attributes) {
    if (name === "style") old.style.cssText = node.style.cssText;
    else if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  old.onclick = node.onclick;
  fill(old, ...node.childNodes);
}

export const button = (label, onclick, attributes = {}) => el("button", { type: "button", onclick, ...attributes }, label);

/** A button in a menu, with a line beneath its label that says what it is for. */
export const menuItem = (label, about, run) => button([label, el("small", {}, about)], () => run());

/** A setting's row: its label, perhaps a line about it, and its control. */
export const labelled = (label, about, control) => el("label", { class: "setting" }, el("span", {}, label, about && el("small", {}, about)), control);

/** A person's name, kept from reordering the words around it if it runs from right to left. */
export const named = (name) => el("bdi", { class: "name" }, name);

/** The names of those flags that are set, as a class. */
export const flags = (each) => Object.keys(each).filter((name) => each[name]).join(" ");

export const capital = (text) => formatted(text, "capital");
export const figure = (number) => formatted(number, ",");
export const listed = (words) => new Intl.ListFormat(language === "en" ? "en-GB" : language).format(words.map(String));
export const seatColour = (index) => ({ "--seat": `var(--seat-${index % 6})` });
