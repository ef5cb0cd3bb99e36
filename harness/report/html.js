"use strict";
const form = document.forms.filter;
const groups = [...document.querySelectorAll(".group")];
const more = document.querySelector(".more");
const entries = [...document.querySelectorAll("[data-code]")].map((element) => {
  const name = element.querySelector(".name")?.textContent ?? element.title;
  const cause = element.closest(".group")?.querySelectorAll(".cause, summary > code") ?? [];
  const text = [name, ...[...cause].map((part) => part.textContent)].join(" ");
  return { element, text: text.toLowerCase() };
});

function applyFilter() {
  const words = form.words.value.toLowerCase().split(/\s+/).filter(Boolean);
  const codes = new Set(new FormData(form).getAll("code"));
  for (const { element, text } of entries) {
    const matches = words.every((word) => text.includes(word));
    element.hidden = !(matches && codes.has(element.dataset.code));
  }
  for (const group of groups) {
    const shown = group.querySelectorAll(".failure:not([hidden])").length;
    group.hidden = shown === 0;
    group.querySelector(".count").textContent = shown;
  }
  const left = groups.filter((group) => !group.hidden);
  if (left.length === 1) left[0].open = true;
  if (more) {
    const shown = more.querySelectorAll(".group:not([hidden])").length;
    more.hidden = shown === 0;
    more.open = words.length > 0;
    more.firstElementChild.textContent = `${shown} more cause${shown === 1 ? "" : "s"}`;
  }
}

function revealTarget() {
  const target = document.getElementById(location.hash.slice(1));
  for (let part = target; part; part = part.parentElement.closest("details")) part.open = true;
  target?.scrollIntoView();
}

form.addEventListener("input", applyFilter);
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", revealTarget);
form.words.value ||= new URLSearchParams(location.search).get("filter") ?? "";
applyFilter();
revealTarget();
