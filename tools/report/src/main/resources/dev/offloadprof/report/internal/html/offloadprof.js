// Sorting, filtering and syntax colours. The pages can be read without any of it.
"use strict";

/** A cell's leading number, or NaN if it has none. "<1%" and ">99%" fall between their neighbours. */
function numberIn(cell) {
  const text = cell.firstChild.textContent.replaceAll(",", "");
  const nudge = { "<": -0.5, ">": 0.5 }[text[0]];
  return nudge ? parseFloat(text.slice(1)) + nudge : parseFloat(text);
}

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const ascending = heading.ariaSort !== "ascending";
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = ascending ? "ascending" : "descending";

  const byName = heading.classList.contains("name");
  const collator = new Intl.Collator("en", { numeric: true });
  const sign = ascending ? 1 : -1;
  const entries = [...body.rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: byName ? cell.textContent : numberIn(cell) };
  });
  // Cells without a number stay last in either direction.
  entries.sort((a, b) =>
    byName
      ? sign * collator.compare(a.key, b.key)
      : isNaN(a.key) - isNaN(b.key) || sign * (a.key - b.key) || 0,
  );
  body.replaceChildren();
  for (const { row } of entries) body.append(row);
}

function addSorting(heading) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(heading));
  heading.append(button);
}

function addFilter(section) {
  const input = document.createElement("input");
  input.type = "search";
  input.placeholder = input.ariaLabel = "Filter by name";
  input.addEventListener("input", () => {
    const wanted = input.value.trim().toLowerCase();
    for (const row of section.querySelector("tbody").rows) {
      row.hidden = !row.cells[0].textContent.toLowerCase().includes(wanted);
    }
  });
  section.querySelector("h2").after(input);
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

document.querySelectorAll(".list th").forEach(addSorting);
document.querySelectorAll("#files, #functions").forEach(addFilter);
const sourceLines = document.querySelectorAll(".code > code");
if (CSS.highlights && sourceLines.length <= MAX_COLOURED_LINES) colourSyntax(sourceLines);
