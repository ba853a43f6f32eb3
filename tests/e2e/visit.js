// Uses a report as a reader would, and logs what it saw.

const frame = document.querySelector("#features .table");
const body = frame.querySelector("tbody");
const cells = (column) => [...frame.querySelectorAll("tbody tr")].map((row) => row.cells[column].textContent);

function after(action) {
  const shown = new Promise((done) => new MutationObserver(done).observe(body, { childList: true }));
  action();
  return shown;
}

function type(text) {
  const search = frame.querySelector("input");
  search.value = text;
  return after(() => search.dispatchEvent(new Event("input")));
}

const press = (label) =>
  after(() => [...frame.querySelectorAll("button")].find((button) => button.textContent === label).click());

const seen = { first: cells(0).length };
await type("trietest  IMG");
seen.found = cells(0);
await type("");
await press("Lines");
seen.greatest = Number(cells(3)[0]);
await press("Show more");
await press("Lines");
seen.ascending = cells(3).map(Number);
seen.images = document.images.length;

const moved = new Promise((done) => addEventListener("hashchange", done));
location.replace(document.querySelector(".tiles a").getAttribute("href"));
await moved;
seen.opened = document.querySelector(":target li").checkVisibility();
console.log(`seen=${encodeURIComponent(JSON.stringify(seen))}`);
close();
