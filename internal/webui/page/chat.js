import { act, call } from "./api.js";
import { newCard } from "./card.js";
import { byId } from "./dom.js";

const cards = new Map();
const scroller = byId("scroller");
const message = byId("message");

export function showUpdate(update) {
  const following = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 120;
  for (const card of update.cards) {
    if (!cards.has(card.id)) {
      cards.set(card.id, newCard(card));
      byId("cards").append(cards.get(card.id).node);
    }
    cards.get(card.id).update(card);
  }
  const focused = document.activeElement;
  byId("welcome").hidden = cards.size > 0;
  byId("thinking").hidden = !update.busy || !!document.querySelector("[data-status=waiting], [data-status=running]");
  byId("stop").hidden = !update.busy;
  byId("send").hidden = update.busy;
  for (const undo of document.querySelectorAll(".undo")) undo.disabled = update.busy;
  // A button that has gone must not take the keyboard's place with it.
  if (focused.hidden || (focused === document.body && getSelection().isCollapsed)) message.focus();
  if (following) scroller.scrollTop = scroller.scrollHeight;
}

export function propose(text) {
  message.value = text;
  message.focus();
}

byId("composer").onsubmit = async (event) => {
  event.preventDefault();
  const text = message.value;
  if (text.trim() && (await act(() => call("send", { text })))) {
    if (message.value.trim() === text.trim()) message.value = "";
    scroller.scrollTop = scroller.scrollHeight;
  }
};

message.onkeydown = (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    byId("composer").requestSubmit();
  }
};

byId("stop").onclick = () => act(() => call("stop"));

for (const example of byId("welcome").querySelectorAll("button")) {
  example.onclick = () => propose(example.textContent);
}

// Enter never approves, and nor does a key that is held down from the last step.
document.addEventListener("keydown", (event) => {
  const shortcut = event.altKey && !event.ctrlKey && { KeyA: ".approve", KeyR: ".reject" }[event.code];
  const stopping = event.key === "Escape" && !event.target.closest("aside") && "#stop:not([hidden])";
  const button = (shortcut || stopping) && document.querySelector(shortcut || stopping);
  if (!button) return;
  event.preventDefault();
  if (event.repeat) return;
  // What is approved must have been on the screen.
  if (shortcut === ".approve" && button.getBoundingClientRect().top > scroller.getBoundingClientRect().bottom) {
    scroller.scrollTop = scroller.scrollHeight;
  } else {
    button.click();
  }
});
