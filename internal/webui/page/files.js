import { act, call } from "./api.js";
import { byId, el, fill } from "./dom.js";

const panel = byId("files");
let path = null; // as the server spelt it
let drawn = "";

// showFiles goes back to the top if what was shown is gone.
export const showFiles = () => load(path).catch(() => load(null));

async function load(wanted) {
  const view = await call("files", { path: wanted });
  path = view.path;
  if (drawn === (drawn = JSON.stringify(view))) return;
  const focused = panel.contains(document.activeElement);
  fill(panel,
    el("div.crumb", view.parent && el("button.quiet", { onclick: go(view.parent), ariaLabel: "Up one folder" }, "←"), el("code", view.name)),
    view.entries && el("ul", view.entries.map(row)),
    view.entries?.length === 0 && el("p", "This folder is empty."),
    view.text && el("pre", { tabIndex: 0 }, view.text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n")),
    view.remark && el("p", view.remark));
  if (focused) panel.querySelector("button")?.focus();
}

const go = (target) => () => act(() => load(target));

function row(entry) {
  const detail = entry.blocked ? el("span.risk.danger", "blocked") : !entry.folder && el("small", size(entry.size));
  return el("li", el(`button.row.${entry.folder ? "folder" : "file"}`, { onclick: go(entry.path) }, el("span.name", entry.name), detail));
}

function size(bytes) {
  const power = Math.min(4, Math.floor(Math.log10(bytes || 1) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(power ? 2 : 3))} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}
