// Data reaches the page only through here, and so only as text.

export const byId = (id) => document.getElementById(id);

// visible spells out the characters that could hide in a text or reorder it.
export function visible(text) {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (c) => `\\u${c.codePointAt(0).toString(16).padStart(4, "0")}`);
}

// el makes an element from "tag.class", its properties if any, and its children.
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(node, children.shift());
  return fill(node, ...children);
}

// fill replaces an element's children, leaving out the empty ones.
export function fill(node, ...children) {
  node.replaceChildren(...children.flat().filter(Boolean).map((child) => (typeof child === "string" ? visible(child) : child)));
  return node;
}

export const sentence = (text) => text.replace(/^./, (first) => first.toUpperCase());

// complain shows an error, or with none clears the last.
export function complain(error) {
  fill(byId("alert"), error && sentence(error.message)).hidden = !error;
}
