import { act, call, fromHome } from "./api.js";
import { byId, el, fill } from "./dom.js";

export async function showRules(edit) {
  const { blocked, missing, rules, rejected } = await call("rules", edit);
  fill(byId("blocked"), (blocked ?? []).map((path) => row(el("code", fromHome(path)), { unblock: path }, byId("block"),
    missing.includes(path) && el("span.risk.medium", "not found"))));
  fill(byId("guidance"), (rules ?? []).map((text) => row(el("span", text), { unrule: text }, byId("rule"))));
  fill(byId("rejected"), rejected.map((program) => el("code", program)));
}

function row(label, removal, input, badge) {
  const onclick = () => act(() => showRules(removal)).then(() => input.focus());
  return el("li", label, badge, el("button.quiet", { onclick, ariaLabel: `Remove ${label.textContent}` }, "Remove"));
}

for (const form of byId("rules").querySelectorAll("form")) {
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (await act(() => showRules({ [form.dataset.edit]: form.querySelector("input").value.trim() }))) form.reset();
  };
}
