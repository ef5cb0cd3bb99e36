"use strict";
const form = document.forms.filter;
const entries = [...document.querySelectorAll("[data-code]")].map((element) => {
  const label = element.querySelector(".name");
  return { element, name: (label ? label.textContent : element.title).toLowerCase() };
});

function applyFilter() {
  const words = form.words.value.toLowerCase().split(/\s+/);
  const codes = new Set(new FormData(form).getAll("code"));
  for (const { element, name } of entries) {
    const matches = words.every((word) => name.includes(word));
    element.hidden = !(matches && codes.has(element.dataset.code));
  }
}

form.addEventListener("input", applyFilter);
form.addEventListener("submit", (event) => event.preventDefault());
form.words.value ||= new URLSearchParams(location.search).get("filter") ?? "";
applyFilter();
