"use strict";

const groups = [...document.querySelectorAll("details.searchable")];
const texts = groups.map((group) => group.textContent.toLowerCase());
const search = document.getElementById("search");

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  groups.forEach((group, index) => {
    group.hidden = !words.every((word) => texts[index].includes(word));
  });
  const shown = groups.filter((group) => !group.hidden).length;
  document.getElementById("matches").textContent = words.length ? `${shown} of ${groups.length}` : "";
}

// A link may lead into a group that is closed, or that the search hides.
function reveal() {
  const group = document.getElementById(location.hash.slice(1))?.closest("details");
  if (!group) return;
  group.hidden = false;
  group.open = true;
  group.scrollIntoView();
}

// On paper nothing can be clicked, so the cited stacks are printed open.
let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = groups.filter((group) => !group.open && group.classList.contains("cited"));
  openedForPrint.forEach((group) => (group.open = true));
});
addEventListener("afterprint", () => openedForPrint.forEach((group) => (group.open = false)));

search?.addEventListener("input", filter);
addEventListener("hashchange", reveal);
reveal();
