// Adds sorting, searching and the packed rows to tables that are readable without it.

const MORE = 100;

/** Shorter tables are taken in at a glance. */
const SEARCHED_FROM = 13;

const collator = new Intl.Collator("en", { numeric: true });

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/**
 * @param {string} packed
 * @returns {Promise<HTMLTableRowElement[]>}
 */
async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return [...make("tbody", { innerHTML: await new Response(stream).text() }).rows];
}

/**
 * Empty cells come last either way.
 * @param {HTMLTableRowElement[]} rows
 * @param {number} column
 * @param {boolean} ascending
 */
function sorted(rows, column, ascending) {
  const keyed = rows.map((row) => {
    const text = row.cells[column]?.textContent ?? "";
    return { row, text, key: Number(row.cells[column]?.dataset.key ?? text) };
  });
  keyed.sort((a, b) => {
    const order = Number.isNaN(a.key - b.key) ? collator.compare(a.text, b.text) : a.key - b.key;
    return Number(!a.text) - Number(!b.text) || (ascending ? order : -order);
  });
  return keyed.map(({ row }) => row);
}

/**
 * @param {HTMLElement} frame
 * @param {HTMLTableElement} table
 */
function enhance(frame, table) {
  const body = table.tBodies[0];
  const headings = [...table.querySelectorAll("th")];
  const plain = [...body.rows];
  const total = Number(frame.dataset.rows);
  const search = make("input", {
    type: "search",
    placeholder: "Search",
    ariaLabel: `Search: ${table.caption?.textContent}`,
  });
  const status = document.createElement("output");
  const more = make("button", { type: "button", textContent: "Show more" });
  let shown = plain.length;
  /** @type {Promise<HTMLTableRowElement[]> | undefined} */
  let all;

  async function rows() {
    const packed = frame.dataset.packed;
    all ??= packed ? unpack(packed).then((rest) => [...plain, ...rest]) : Promise.resolve(plain);
    return all;
  }

  /** @param {number} matches */
  function count(matches) {
    status.value = `${Math.min(shown, matches)} of ${matches} ${matches < total ? "matches" : "rows"}`;
    more.hidden = shown >= matches;
  }

  async function show() {
    const found = await rows();
    const words = search.value.toLowerCase().split(/\s+/);
    const matches = found.filter((row) => {
      const text = row.textContent.toLowerCase();
      return words.every((word) => text.includes(word));
    });
    body.replaceChildren(...matches.slice(0, shown));
    count(matches.length);
  }

  headings.forEach((heading, column) => {
    const button = make("button", { type: "button", textContent: heading.textContent });
    heading.replaceChildren(button);
    button.addEventListener("click", () => {
      const ascending = heading.ariaSort ? heading.ariaSort !== "ascending" : !heading.matches(".n");
      for (const other of headings) {
        other.ariaSort = null;
      }
      heading.ariaSort = ascending ? "ascending" : "descending";
      all = rows().then((found) => sorted(found, column, ascending));
      show();
    });
  });
  search.addEventListener("input", show);
  more.addEventListener("click", () => {
    shown += MORE;
    show();
  });
  if (total >= SEARCHED_FROM) {
    const foot = make("p", { className: "foot" });
    foot.append(status, more);
    frame.prepend(search);
    frame.append(foot);
    count(total);
  }
}

/** Not every browser opens the lists around the target of a link. */
function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  for (let list = target?.closest("details"); list; list = list.parentElement?.closest("details")) {
    list.open = true;
  }
  target?.scrollIntoView();
}

for (const table of document.querySelectorAll("table")) {
  const frame = table.closest("div.table");
  if (frame instanceof HTMLElement) {
    enhance(frame, table);
  }
}
addEventListener("hashchange", reveal);
