// Keeps the Progress tab current. The server renders and escapes everything: this only swaps the page for a newer one.

const LIVE_MS = 1500;
const ENDED_MS = 10000; // A run that has ended can still be cleared, and its files replaced.

let shown = "";

async function refresh() {
  const answer = await fetch(location.href);
  const html = await answer.text();
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("progress");
  if (!fresh) throw new Error(`status ${answer.status}`);
  if (html !== shown) document.getElementById("progress").replaceWith(fresh);
  shown = html;
}

async function follow() {
  for (;;) {
    const isLive = document.getElementById("progress").hasAttribute("data-live");
    await new Promise((resume) => setTimeout(resume, isLive ? LIVE_MS : ENDED_MS));
    if (document.hidden) continue;
    const isStale = await refresh().then(() => false, () => true);
    document.getElementById("progress").toggleAttribute("data-stale", isStale);
  }
}

follow();
