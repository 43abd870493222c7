import { complain } from "./dom.js";

// The secret comes once, in the page that a link opens. Unlike a cookie,
// localStorage is not shared with other ports.
const given = document.querySelector("meta[name=secret]");
if (given.content) localStorage.setItem("secret", given.content);
given.remove();
history.replaceState(null, "", "/");

async function request(name, options) {
  const headers = { "Saysh-Secret": localStorage.getItem("secret") };
  const response = await fetch(`/api/${name}`, { headers, ...options });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

export async function call(name, params = {}) {
  return (await request(name, { method: "POST", body: JSON.stringify(params) })).json();
}

// about holds the home folder and the model's name.
export const about = await call("about").catch((error) => {
  complain(error);
  throw error;
});

export const fromHome = (path) => (`${path}/`.startsWith(`${about.home}/`) ? `~${path.slice(about.home.length)}` : path);

// act does what the user asked for, shows why if it fails, and says whether it worked.
export async function act(work) {
  try {
    complain(null);
    await work();
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}

// watch passes on each update of the transcript, and connects again if it is cut off.
export async function watch(apply) {
  for (;;) {
    try {
      const reader = (await request("watch")).body.pipeThrough(new TextDecoderStream()).getReader();
      complain(null);
      for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
        const lines = (rest + chunk.value).split("\n");
        rest = lines.pop();
        lines.forEach((line) => apply(JSON.parse(line)));
      }
    } catch (error) {
      complain(error instanceof TypeError ? new Error("The connection is lost. Is saysh ui still running?") : error);
    }
    await new Promise((resolve) => setTimeout(resolve, 2000));
  }
}
