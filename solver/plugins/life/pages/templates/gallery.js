"use strict";

const body = document.querySelector("tbody");
const headings = [...document.querySelectorAll("th")];

// The sort is stable, so sorting by one column and then by another orders by both.
function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const value = (row) => Number(row.cells[heading.cellIndex].dataset.value);
  headings.forEach((each) => each.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const rows = [...body.rows].sort((a, b) => sign * (value(a) - value(b)) || 0);
  rows.forEach((row) => body.append(row));
}

for (const heading of headings) {
  heading.querySelector("button")?.addEventListener("click", () => sortBy(heading));
}
