import { act, call, fromHome } from "./api.js";
import { byId, el, fill } from "./dom.js";

export async function showRules(edit) {
  const { blocked, rules, rejected } = await call("rules", edit);
  fill(byId("blocked"), (blocked ?? []).map((path) => row(el("code", fromHome(path)), { unblock: path }, byId("block"))));
  fill(byId("guidance"), (rules ?? []).map((text) => row(el("span", text), { unrule: text }, byId("rule"))));
  fill(byId("rejected"), rejected.map((program) => el("code", program)));
}

function row(label, removal, input) {
  const onclick = () => act(() => showRules(removal)).then(() => input.focus());
  return el("li", label, el("button.quiet", { onclick, ariaLabel: `Remove ${label.textContent}` }, "Remove"));
}

for (const form of byId("rules").querySelectorAll("form")) {
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (await act(() => showRules({ [form.dataset.edit]: form.querySelector("input").value.trim() }))) form.reset();
  };
}
