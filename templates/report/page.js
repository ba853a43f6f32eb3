// Adds sorting, one search and the packed rows to a page that is readable without it.

const MORE = 100;

/** A search opens the lists of this many classes in the map. */
const OPENED_CLASSES = 12;

/** @typedef {(text: string) => boolean} Matcher */

/**
 * A part of the page that the search narrows. Without a matcher, `show` brings all of it back. It gives the number of
 * matches. `reveal` makes sure that the element with an id is there, if the part has it.
 * @typedef {{element: HTMLElement, show(matches?: Matcher): Promise<number>, reveal?(id: string): Promise<void>}} Part
 */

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
 * Writes the ways of naming a member alike, as in `A#b`, `A.b()`, `A::b` and `A$B`.
 * @param {string} text
 */
function plain(text) {
  return text.toLowerCase().replace(/#|::|\$|\//g, ".");
}

/**
 * @param {string} query
 * @returns {Matcher | undefined}
 */
function matcher(query) {
  const words = plain(query)
    .replace(/\(\)|\.(java|kt)\b/g, "")
    .match(/\S+/g);
  return words ? (text) => words.every((word) => text.includes(word)) : undefined;
}

/**
 * Shows only the matching items of the lists in a row, if any item matches by itself.
 * @param {HTMLTableRowElement} row
 * @param {Matcher | undefined} matches
 */
function narrowLists(row, matches) {
  for (const list of row.querySelectorAll("details")) {
    const items = [...list.querySelectorAll("li")];
    const found = items.filter((item) => matches?.(plain(item.textContent)));
    list.open = found.length > 0;
    for (const item of items) {
      item.hidden = list.open && !found.includes(item);
    }
  }
}

/**
 * @param {HTMLElement} frame
 * @param {HTMLTableElement} table
 * @returns {Part}
 */
function enhanceTable(frame, table) {
  const body = table.tBodies[0];
  const headings = [...table.querySelectorAll("th")];
  const first = [...body.rows];
  const total = Number(frame.dataset.rows);
  const status = document.createElement("output");
  const more = make("button", { type: "button", textContent: "Show more" });
  let shown = first.length;
  /** @type {Promise<HTMLTableRowElement[]> | undefined} */
  let all;
  /** @type {Matcher | undefined} */
  let current;

  async function rows() {
    const packed = frame.dataset.packed;
    all ??= packed ? unpack(packed).then((rest) => [...first, ...rest]) : Promise.resolve(first);
    return all;
  }

  /** @param {number} matches */
  function count(matches) {
    status.value = `${Math.min(shown, matches)} of ${matches} ${matches < total ? "matches" : "rows"}`;
    more.hidden = shown >= matches;
  }

  async function update() {
    const found = (await rows()).filter((row) => current?.(plain(row.textContent)) ?? true);
    body.replaceChildren(...found.slice(0, shown));
    for (const row of body.rows) {
      narrowLists(row, current);
    }
    count(found.length);
    return found.length;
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
      update();
    });
  });
  more.addEventListener("click", () => {
    shown += MORE;
    update();
  });
  if (total > shown) {
    const foot = make("p", { className: "foot" });
    foot.append(status, more);
    frame.append(foot);
    count(total);
  }
  return {
    element: frame,
    show(matches) {
      current = matches;
      return update();
    },
    async reveal(id) {
      const index = (await rows()).findIndex((row) => row.querySelector(`#${CSS.escape(id)}`));
      if (index >= shown) {
        shown = index + 1;
        await update();
      }
    },
  };
}

/**
 * @param {HTMLElement} tree
 * @returns {Part}
 */
function enhanceMap(tree) {
  /** @param {Element} element */
  const name = (element) => element.querySelector("code")?.textContent ?? "";
  const packages = [...tree.querySelectorAll(":scope > details")].filter((one) => one instanceof HTMLDetailsElement);
  return {
    element: tree,
    async show(matches) {
      let [found, classes] = [0, 0];
      for (const outer of packages) {
        const classesBefore = classes;
        for (const inner of outer.querySelectorAll("details")) {
          const className = `${name(outer)}.${name(inner)}`;
          const methods = [...inner.querySelectorAll("li")];
          for (const method of methods) {
            method.hidden = matches?.(plain(`${className}.${name(method)}`)) === false;
          }
          const count = methods.filter((method) => !method.hidden).length;
          found += count;
          classes += Number(count > 0);
          inner.hidden = count === 0;
          inner.open = matches !== undefined && classes <= OPENED_CLASSES;
        }
        outer.hidden = classes === classesBefore;
        outer.open = matches !== undefined;
      }
      return found;
    },
  };
}

/**
 * @param {HTMLElement} card
 * @returns {Part}
 */
function enhanceCard(card) {
  return { element: card, show: async (matches) => Number(matches?.(plain(card.textContent)) ?? true) };
}

/** @type {Part[]} */
const parts = [];
for (const element of document.querySelectorAll("div.table, div.tree, article")) {
  const table = element.querySelector("table");
  if (element instanceof HTMLElement) {
    parts.push(
      table ? enhanceTable(element, table) : element.matches(".tree") ? enhanceMap(element) : enhanceCard(element),
    );
  }
}
const input = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const summary = /** @type {HTMLElement} */ (document.getElementById("found"));

/** Narrows every section to what matches, and says how much each has. */
async function search() {
  const [query, matches] = [input.value, matcher(input.value)];
  const counts = await Promise.all(parts.map((part) => part.show(matches)));
  if (query !== input.value) {
    return;
  }
  parts.forEach((part, index) => {
    part.element.hidden = counts[index] === 0;
  });
  const links = [];
  for (const section of document.querySelectorAll("section")) {
    const count = counts.reduce((sum, own, index) => sum + (section.contains(parts[index].element) ? own : 0), 0);
    section.hidden = matches !== undefined && count === 0;
    if (count > 0) {
      const textContent = `${count} in ${section.querySelector("h2")?.textContent}`;
      links.push(" ", make("a", { href: `#${section.id}`, textContent }));
    }
  }
  document.body.classList.toggle("searching", matches !== undefined);
  summary.hidden = matches === undefined;
  summary.replaceChildren(links.length > 0 ? "Found:" : `Nothing on this page matches “${query}”.`, ...links);
}

/**
 * Shows the target of a link, though a search, a short table or a closed list may hide it.
 * @param {string} id
 */
async function reveal(id) {
  if (input.value && !document.getElementById(id)?.checkVisibility()) {
    input.value = "";
    await search();
  }
  if (!document.getElementById(id)) {
    await Promise.all(parts.map((part) => part.reveal?.(id)));
  }
  const target = document.getElementById(id);
  for (let list = target?.closest("details"); list; list = list.parentElement?.closest("details")) {
    list.open = true;
  }
  document.querySelector(".target")?.classList.remove("target");
  target?.closest("tr, details")?.classList.add("target");
  target?.scrollIntoView();
}

input.hidden = false;
input.addEventListener("input", () => search().then(() => scrollTo(0, 0)));
// A link to where the page already is changes no address.
addEventListener("click", ({ target }) => {
  const address = target instanceof Element ? target.closest("a")?.getAttribute("href") : undefined;
  if (address && address === location.hash) {
    reveal(address.slice(1));
  }
});
addEventListener("hashchange", () => location.hash && reveal(location.hash.slice(1)));
if (location.hash) {
  reveal(location.hash.slice(1));
}
