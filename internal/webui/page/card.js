import { act, call } from "./api.js";
import { el, fill, sentence } from "./dom.js";

const statusNames = { waiting: "Needs approval", running: "Running…" };

// newCard returns an element for a card, and the function that brings it up to date.
export function newCard({ id, kind }) {
  const node = el(`article.${kind}`, { id: `card-${id}` });
  return { node, update: kind === "step" ? step(node) : (card) => fill(node, kind === "fault" ? sentence(card.text) : card.text) };
}

// A step redraws only the parts that changed, so that focus, a selection and
// an opened explanation survive the output that streams in.
function step(node) {
  const parts = [
    [el("div.head"), (c) => [c.text, c.risk, c.cmd, c.status], head],
    [el("pre.command"), (c) => c.cmd, (c) => c.cmd],
    [el("div.explanation"), (c) => c.explanation, explanation],
    [el("ul.warnings"), (c) => [c.risk, c.reasons, c.warnings, !c.changes], warnings],
    [el("ul.changes"), (c) => c.changes, (c) => (c.changes ?? []).map(change)],
    [el("pre.output", { tabIndex: 0, ariaLive: "off" }), (c) => c.output, (c) => c.output.replaceAll("\r\n", "\n").trimEnd()],
    [el("div.foot"), (c) => [c.status, c.question, c.canUndo, c.remark], foot],
  ];
  const drawn = new Map();
  fill(node, parts.map(([part]) => part));
  return (card) => {
    node.dataset.status = card.status;
    for (const [part, source, draw] of parts) {
      const state = JSON.stringify(source(card));
      if (drawn.get(part) !== state) fill(part, draw(card));
      drawn.set(part, state);
    }
  };
}

function head(card) {
  return [
    el("h3", sentence(card.text)),
    card.cmd && el(`span.risk.${card.risk}`, card.risk === "danger" ? "danger" : `${card.risk} risk`),
    el("span.status", statusNames[card.status] ?? sentence(card.status)),
  ];
}

function explanation({ explanation: parts }) {
  const rows = parts?.flatMap(({ part, meaning }) => [el("dt", part), el("dd", meaning)]);
  return rows?.length > 0 && el("details", el("summary", "What this does"), el("dl", rows));
}

function warnings(card) {
  const saidByPreview = card.risk === "medium" && card.changes;
  // One may start with a file's name, so none gets a capital.
  return [!saidByPreview && card.reasons, card.warnings].flat().filter(Boolean).map((text) => el("li", text));
}

function change({ kind, what, diff }) {
  const label = [el(`span.kind.${kind}`, kind), el("code", what)];
  if (!diff) return el("li", el("div", label));
  const line = (text) => el(`span.${{ "+": "added", "-": "removed", "@": "hunk" }[text[0]] ?? "same"}`, text);
  return el("li", el("details", { open: kind === "changed" }, el("summary", label), el("pre.diff", diff.map(line))));
}

function foot(card) {
  const button = (selector, label, name, params) => el(selector, { onclick: () => act(() => call(name, params)) }, label);
  if (card.status === "waiting") {
    return [
      el("span", card.changes ? "This is a preview. Nothing has changed yet." : "This has not run yet."),
      button("button.reject", "Reject", "answer", { question: card.question, approve: false }),
      button("button.approve.primary", "Approve", "answer", { question: card.question, approve: true }),
    ];
  }
  const remark = card.remark || (card.canUndo && "the changes were applied");
  return [remark && el("span", sentence(remark)), card.canUndo && button("button.undo", "Undo", "undo", { card: card.id })];
}
