// A key presses the button or link that names it in `data-key`. Every page works without this.

let isLeaving = false; // A second press must not answer the question that is on its way out.

document.addEventListener("keydown", (event) => {
  if (isLeaving || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, select, textarea")) return;
  const key = event.key.toLowerCase();
  const control = [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key.toLowerCase() === key);
  if (!control) return;
  event.preventDefault();
  isLeaving = true;
  control.click();
});

window.addEventListener("pageshow", () => (isLeaving = false));
