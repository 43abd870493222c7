import { act, call } from "./api.js";
import { propose } from "./chat.js";
import { byId, el, fill } from "./dom.js";

const search = byId("search");

export async function showHistory() {
  const text = search.value;
  const entries = (await call("history", { text })) ?? [];
  if (text !== search.value) return; // a newer search is on its way
  fill(byId("entries"), entries.length > 0 ? entries.map(row) : el("li", el("p", "Nothing found.")));
}

function row(entry) {
  const time = new Date(entry.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const fate = entry.status ? `${entry.action}, status ${entry.status}` : entry.action;
  return el("li", el("button.row", { onclick: () => propose(entry.request || entry.cmd), title: "Ask for this again" },
    entry.request && el("span", entry.request), el("code", entry.cmd), el("small", `${time} · ${fate}`)));
}

search.oninput = () => act(showHistory);
