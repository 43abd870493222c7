import { about, act, fromHome, watch } from "./api.js";
import { showUpdate } from "./chat.js";
import { byId, complain, fill } from "./dom.js";
import { showFiles } from "./files.js";
import { showHistory } from "./history.js";
import { showRules } from "./rules.js";

const panels = { files: showFiles, rules: showRules, history: showHistory };
const names = Object.keys(panels);
let current;

function selectPanel(chosen) {
  current = chosen;
  for (const name of names) {
    byId(name).hidden = name !== chosen;
    Object.assign(byId(`${name}-tab`), { ariaSelected: name === chosen, tabIndex: name === chosen ? 0 : -1 });
  }
  act(panels[chosen]);
}

names.forEach((name, i) => {
  byId(`${name}-tab`).onclick = () => selectPanel(name);
  byId(`${name}-tab`).onkeydown = (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!move) return;
    selectPanel(names.at((i + move) % names.length));
    byId(`${current}-tab`).focus();
  };
});

// The theme follows the system's until the user picks one.
const systemDark = matchMedia("(prefers-color-scheme: dark)");
function showTheme() {
  const theme = localStorage.getItem("theme") ?? (systemDark.matches ? "dark" : "light");
  const other = theme === "dark" ? "light" : "dark";
  document.documentElement.dataset.theme = theme;
  fill(byId("theme"), theme === "dark" ? "Light" : "Dark").onclick = () => {
    localStorage.setItem("theme", other);
    showTheme();
  };
}
systemDark.onchange = showTheme;

showTheme();
selectPanel("files");
fill(byId("model"), about.model);
watch((update) => {
  fill(byId("place"), fromHome(update.dir));
  showUpdate(update);
  const stepEnded = update.cards.some(({ status }) => status && status !== "running" && status !== "waiting");
  if (stepEnded && current !== "rules") panels[current]().catch(complain);
});
