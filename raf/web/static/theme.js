// In one of Airflow's frames, a page takes Airflow's light or dark theme, which need not be the system's.

const framing = window.frameElement?.ownerDocument.documentElement;

function followTheme() {
  document.documentElement.style.colorScheme = ["dark", "light"].find((theme) => framing.classList.contains(theme)) ?? "";
}

if (framing) {
  followTheme();
  new MutationObserver(followTheme).observe(framing, { attributeFilter: ["class"] });
}
