// Airflow's backfill form shows a DAG's params, but drops them unless "Override parameters on existing runs" is ticked.
// Crawls meant for another output folder would join the main one. So the box is ticked once a field is filled in.

function tickIfFilledIn({ target }) {
  const dialog = target.closest?.("[role=dialog]");
  const isBackfill = dialog?.querySelector("input[name=max_active_runs]");
  if (!isBackfill || !/\braf_link$/.test(dialog.querySelector("h2")?.textContent ?? "")) return;

  const fields = [...dialog.querySelectorAll("[name^=element_]:not([type=checkbox])")];
  // Found by its place, since its label is translated: it is the last box above the params.
  const box = [...dialog.querySelectorAll("input[type=checkbox]")].findLast((box) => !box.closest("[data-scope=accordion]"));
  if (box && !box.checked && fields.some((field) => field.value.trim())) box.click();
}

// A field can also be filled from the JSON editor or the single run's form, so look again on the way to the button.
for (const event of ["input", "focusin", "pointerover"]) document.addEventListener(event, tickIfFilledIn);

// Airflow takes this file for a React component, and shows what it gives.
globalThis.RafBackfillForm = () => null;
