"use strict";
const save = document.getElementById("save");
let isUnsaved = false;

// A spreadsheet runs a cell that starts like a formula, unless a quote comes first.
const cell = (text) => `"${text.replace(/^(?=\s*[=+@-])/, "'").replaceAll('"', '""')}"`;

function row(query) {
  const { question, choices, reference } = query.dataset;
  const choice = query.querySelector("input:checked")?.value ?? "";
  const [author, date] = ["author", "date"].map((id) => document.getElementById(id).value);
  const words = query.querySelector("textarea").value;
  return [question, choices, choice, words, author, date, reference].map(cell).join(",");
}

document.addEventListener("input", ({ target }) => {
  isUnsaved = true;
  // Unlike a radio button, a box can be cleared again.
  if (target.checked) {
    for (const box of target.closest(".query").querySelectorAll("input")) box.checked = box === target;
  }
});

save.addEventListener("click", () => {
  const lines = [save.dataset.headings, ...[...document.querySelectorAll(".query")].map(row)];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([`\ufeff${lines.join("\r\n")}\r\n`], { type: "text/csv" }));
  link.download = save.dataset.file;
  link.click();
  isUnsaved = false;
});

addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
