// Sorting, filtering, the keys and syntax colours. The pages can be read without any of it.
"use strict";

/** The style sheet hides the rows beyond these until the script has run. */
const FIRST_ROWS = 100;
const MORE_ROWS = 500;

function create(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/** A cell's leading number, or NaN if it has none. "<1%" and ">99%" fall between their neighbours. */
function numberIn(cell) {
  const text = cell.firstChild.textContent.replace(/,|^line /g, "");
  const nudge = { "<": -0.5, ">": 0.5 }[text[0]];
  return nudge ? parseFloat(text.slice(1)) + nudge : parseFloat(text);
}

/** A table of the index. Its order and its filter last as long as the browser's tab. */
class List {
  constructor(section) {
    this.table = section.querySelector(".list");
    this.headings = [...this.table.tHead.rows[0].cells];
    this.rows = [...this.table.tBodies[0].rows];
    this.key = `offloadprof ${location.pathname} ${section.id}`;
    this.view = { column: null, order: null, filter: "", shown: FIRST_ROWS, ...this.stored() };

    this.headings.forEach((heading) => this.addSorting(heading));
    if (section.matches("#files, #functions")) this.addFilter(section);
    this.status = create("output");
    this.more = create("button", { onclick: () => this.change({ shown: this.view.shown + MORE_ROWS }) });
    section.appendChild(create("div", { className: "more" })).append(this.status, this.more);
    this.sort();
    this.show();
    this.table.classList.add("paged");
  }

  /** A browser may refuse storage, and the table must work all the same. */
  stored() {
    try {
      return JSON.parse(sessionStorage.getItem(this.key));
    } catch {
      return history.state?.[this.key];
    }
  }

  change(part) {
    Object.assign(this.view, part);
    if ("order" in part) this.sort();
    this.show();
    try {
      sessionStorage.setItem(this.key, JSON.stringify(this.view));
    } catch {
      history.replaceState({ ...history.state, [this.key]: this.view }, "");
    }
  }

  addSorting(heading) {
    const button = create("button");
    button.append(...heading.childNodes);
    button.onclick = () => {
      const order = heading.ariaSort === "ascending" ? "descending" : "ascending";
      this.change({ column: heading.textContent, order });
    };
    heading.append(button);
  }

  addFilter(section) {
    const label = "Filter by name";
    const input = create("input", { type: "search", autocomplete: "off", placeholder: label, ariaLabel: label });
    input.value = this.view.filter;
    input.oninput = () => this.change({ filter: input.value, shown: FIRST_ROWS });
    section.querySelector("h2").after(input);
  }

  /** Always from the page's own order, so that equal rows stand the same after a reload. */
  sort() {
    this.sorted = this.rows;
    const heading = this.headings.find((each) => each.textContent === this.view.column);
    if (!heading) return;
    for (const each of this.headings) each.ariaSort = each === heading ? this.view.order : null;

    const byName = heading.classList.contains("name");
    const collator = new Intl.Collator("en", { numeric: true });
    const sign = this.view.order === "ascending" ? 1 : -1;
    const entries = this.rows.map((row) => {
      const cell = row.children[heading.cellIndex];
      return { row, key: byName ? cell.textContent : numberIn(cell) };
    });
    // Cells without a number stay last in either direction.
    entries.sort((a, b) =>
      byName
        ? sign * collator.compare(a.key, b.key)
        : isNaN(a.key) - isNaN(b.key) || sign * (a.key - b.key) || 0,
    );
    this.sorted = entries.map((entry) => entry.row);
  }

  show() {
    const wanted = this.view.filter.trim();
    const matches = (row) => row.firstChild.textContent.toLowerCase().includes(wanted.toLowerCase());
    const matching = wanted ? this.sorted.filter(matches) : this.sorted;
    const shown = matching.slice(0, this.view.shown);
    this.table.tBodies[0].replaceChildren(...shown);

    const grouped = (number) => number.toLocaleString("en");
    const rest = matching.length - shown.length;
    this.more.hidden = rest === 0;
    this.more.textContent = `Show ${Math.min(rest, MORE_ROWS)} more`;
    if (wanted && matching.length === 0) {
      this.status.value = `No name contains "${wanted}".`;
    } else if (shown.length < this.rows.length) {
      const of = wanted && rest > 0 ? `${grouped(matching.length)} that match` : grouped(this.rows.length);
      this.status.value = `Showing ${grouped(shown.length)} of ${of}.`;
    } else {
      this.status.value = "";
    }
  }
}

/** Makes the links above a file's lines, and their keys, step through its misses or hot lines. */
function addStepping(nav) {
  const stops = [...document.querySelectorAll(".stop")];
  if (stops.length === 0) return;
  const status = nav.querySelector("output");
  const lineOf = (row) => Number(row.id.slice(1));
  const linkedLine = () => Number(/^#L(\d+)$/.exec(location.hash)?.[1] ?? 0);

  /** The line that was last linked to or, if the reader has scrolled away, what is at the top. */
  function currentLine() {
    const top = nav.parentNode.getBoundingClientRect().bottom;
    const linked = document.getElementById("L" + linkedLine())?.getBoundingClientRect();
    if (linked && linked.bottom > top && linked.top < innerHeight) return linkedLine();
    const inView = (element) => element.getBoundingClientRect().bottom > top;
    const group = [...document.querySelectorAll(".source > tbody")].find(inView);
    const row = group && [...group.rows].find(inView);
    return row ? lineOf(row) - 0.5 : Infinity;
  }

  const targets = {
    first: () => stops[0],
    next: (line) => stops.find((row) => lineOf(row) > line) ?? stops[0],
    previous: (line) => stops.findLast((row) => lineOf(row) < line) ?? stops.at(-1),
  };
  for (const link of nav.querySelectorAll("a")) {
    link.hidden = false;
    link.onclick = (event) => {
      event.preventDefault();
      const hadFocus = document.activeElement === link;
      // Back then leaves the file, and does not retrace each step.
      location.replace("#" + targets[link.id](currentLine()).id);
      if (hadFocus) link.focus({ preventScroll: true });
      showStatus();
    };
  }
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    [...nav.querySelectorAll("a")].find((link) => link.ariaKeyShortcuts === event.key)?.click();
  });

  function showStatus() {
    const number = stops.findIndex((row) => lineOf(row) === linkedLine()) + 1;
    const all = `${stops.length} ${stops.length === 1 ? nav.dataset.one : nav.ariaLabel}`;
    status.value = number > 0 ? `${number} of ${all}` : all;
  }
  addEventListener("hashchange", showStatus);
  showStatus();
}

const MAX_COLOURED_LINES = 5000;
const KEYWORDS = `auto bool break case catch char class const constexpr continue default do double
  else enum extern false float for goto if inline int long namespace nullptr return short signed
  sizeof static struct switch template this throw true try typedef typename union unsigned using
  void volatile while __constant__ __device__ __forceinline__ __global__ __host__ __restrict__
  __shared__`.split(/\s+/);
const TOKENS = new RegExp(
  [
    String.raw`(?<comment>//.*|/\*[^]*?\*/)`,
    String.raw`(?<literal>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\b\d[\w.']*)`,
    String.raw`(?<keyword>#[ \t]*[a-z]+|\b(?:${KEYWORDS.join("|")})\b)`,
  ].join("|"),
  "g",
);

/** Paints ranges of the text, and so leaves the markup as it is. */
function colourSyntax(lines) {
  const pieces = [];
  let text = "";
  for (const line of lines) {
    const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      pieces.push({ node: walker.currentNode, start: text.length });
      text += walker.currentNode.data;
    }
    text += "\n";
  }
  for (const kind of ["comment", "literal", "keyword"]) CSS.highlights.set(kind, new Highlight());
  let first = 0;
  for (const token of text.matchAll(TOKENS)) {
    const kind = Object.keys(token.groups).find((name) => token.groups[name]);
    const end = token.index + token[0].length;
    while (pieces[first + 1]?.start <= token.index) first++;
    for (let i = first; pieces[i]?.start < end; i++) {
      const { node, start } = pieces[i];
      CSS.highlights.get(kind).add(
        new StaticRange({
          startContainer: node,
          startOffset: Math.max(0, token.index - start),
          endContainer: node,
          endOffset: Math.min(node.length, end - start),
        }),
      );
    }
  }
}

document.documentElement.classList.add("scripted");
addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll(".list").forEach((table) => new List(table.closest("section")));
  document.querySelectorAll(".place nav").forEach(addStepping);
  const sourceLines = document.querySelectorAll(".code > code");
  if (CSS.highlights && sourceLines.length <= MAX_COLOURED_LINES) colourSyntax(sourceLines);
});
