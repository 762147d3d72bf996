// Opens a cell's panel, filters the matrices, and takes the keys. It follows `texts.js`.

const CELL = ".matrix td > a";

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const matrices = /** @type {HTMLTableElement[]} */ ([...document.querySelectorAll(".matrix")]);

/** @type {HTMLAnchorElement | null} */
let chosen = null;

/** @param {string} id */
function copyOf(id) {
  const template = document.getElementById(id);
  return template instanceof HTMLTemplateElement
    ? document.importNode(template.content, true)
    : null;
}

/** Shows the panel that the address names, so that a link to a cell can be shared. */
function showPanel() {
  const id = location.hash.slice(1);
  const panel = /^p\d+-\d+-\d+$/.test(id) ? copyOf(id) : null;
  chosen?.removeAttribute("aria-current");
  byId("details").hidden = !panel;
  if (!panel) return;
  for (const slot of panel.querySelectorAll("[data-borrows]")) {
    slot.replaceWith(copyOf(slot.getAttribute("data-borrows") ?? "") ?? "");
  }
  drawTexts(panel);
  byId("panel").replaceChildren(panel);
  byId("details").scrollTop = 0;
  chosen = document.querySelector(`${CELL}[href="#${id}"]`);
  chosen?.setAttribute("aria-current", "true");
  if (chosen) focusOn(chosen);
}

/**
 * Each matrix is one stop for the Tab key.
 * @param {HTMLElement} cell
 */
function makeTabStop(cell) {
  cell.closest("table")?.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
  cell.tabIndex = 0;
}

/** @param {HTMLElement} cell */
function focusOn(cell) {
  makeTabStop(cell);
  cell.focus({ preventScroll: true });
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** @param {string} hash */
function go(hash) {
  history.replaceState(null, "", hash || location.pathname);
  showPanel();
}

function closePanel() {
  go("");
  chosen?.focus();
}

/** @param {HTMLElement | null | undefined} heading */
const nameOf = (heading) => (heading?.dataset.name ?? heading?.textContent ?? "").toLowerCase();

/**
 * A word that is in a column's name keeps that column, and any other must be in the row's or the
 * problem's name.
 * @param {HTMLTableElement} matrix
 * @param {string[]} words
 * @param {string} kinds a selector for the cells that keep their row
 */
function filterMatrix(matrix, words, kinds) {
  const rows = [...matrix.rows];
  const columns = [...rows[0].cells].slice(1).map(nameOf);
  const problem = nameOf(matrix.closest("section")?.querySelector("h2"));
  const names = rows.map((row) => nameOf(row.cells[0]));
  const isOfColumn = (/** @type {string} */ word) =>
    columns.some((name) => name.includes(word)) &&
    !names.slice(1).some((name) => name.startsWith(word));
  const ofColumns = words.filter(isOfColumn);
  const ofRows = words.filter((word) => !ofColumns.includes(word));
  const hides = columns.map(
    (name) => ofColumns.length > 0 && !ofColumns.some((word) => name.includes(word)),
  );
  rows.forEach((row, index) => {
    hides.forEach((isHidden, column) => row.cells[column + 1].toggleAttribute("hidden", isHidden));
    row.hidden =
      index > 0 &&
      (!ofRows.every((word) => names[index].includes(word) || problem.includes(word)) ||
        (kinds !== "" && !row.querySelector(`td:not([hidden]) > :is(${kinds})`)));
  });
}

/** Tells the browser the height of the bands that it has not laid out, and counts the rows. */
function measure() {
  let [shown, all] = [0, 0];
  for (const matrix of matrices) {
    for (const band of matrix.tBodies) {
      const rows = [...band.rows].filter((row) => !row.hidden).length;
      band.style.setProperty("--rows", String(rows));
      band.hidden = rows === 0;
      [shown, all] = [shown + rows, all + band.rows.length];
    }
    const first = matrix.querySelector("tr:not([hidden]) > td:not([hidden]) > a");
    if (first instanceof HTMLElement) makeTabStop(first);
  }
  const counts = [shown, all].map((count) => count.toLocaleString("en"));
  const nouns = [...new Set(matrices.map((matrix) => matrix.dataset.rows))].join(" and ");
  byId("shown").textContent = shown < all ? `${counts[0]} of ${counts[1]} ${nouns}` : "";
}

/** @param {HTMLTableElement} matrix */
function fitNames(matrix) {
  const lengths = [...matrix.rows].map((row) => row.cells[0].textContent?.length ?? 0);
  const longest = lengths.reduce((a, b) => Math.max(a, b));
  const width = `clamp(90px, ${20 + 7.5 * longest}px, ${matrix.matches(".class") ? 40 : 24}vw)`;
  matrix.parentElement?.style.setProperty("--names", width);
}

function filter() {
  const words = byId("names").value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const matrix of matrices) filterMatrix(matrix, words, byId("kinds").value);
  measure();
}

/**
 * @param {Element} cell
 * @param {string} key
 */
function neighbour(cell, key) {
  const [box, matrix] = [cell.closest("td"), cell.closest("table")];
  if (!box || !matrix) return null;
  const isVertical = key === "ArrowUp" || key === "ArrowDown";
  const boxes = isVertical
    ? [...matrix.rows].filter((row) => !row.hidden).map((row) => row.cells[box.cellIndex])
    : [...(box.closest("tr")?.cells ?? [])].filter((it) => !it.hidden);
  const step = key === "ArrowUp" || key === "ArrowLeft" ? -1 : 1;
  return boxes[boxes.indexOf(box) + step]?.querySelector("a");
}

/** @param {boolean} isForward */
function nextFailure(isForward) {
  const find = (/** @type {string} */ kinds) =>
    [...document.querySelectorAll(`${CELL}:is(${kinds})`)].filter((it) => !it.closest("[hidden]"));
  const real = find(".failed, .broken");
  const failures = real.length > 0 ? real : find(".meant");
  if (!isForward) failures.reverse();
  const side = isForward ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  return failures.find((it) => chosen && chosen.compareDocumentPosition(it) & side) ?? failures[0];
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element)) return;
  if (target.matches("input, select")) return;
  if (key === "Escape") {
    closePanel();
  } else if (key === "/") {
    byId("names").focus();
  } else if (key === "n" || key === "p") {
    const failure = nextFailure(key === "n");
    if (failure instanceof HTMLAnchorElement) go(failure.hash);
  } else if (key.startsWith("Arrow") && target.matches(CELL)) {
    const cell = neighbour(target, key);
    if (cell && byId("details").hidden) focusOn(cell);
    else if (cell) go(cell.hash);
  } else {
    return;
  }
  event.preventDefault();
}

/**
 * The browser would take the focus from a cell that is open already.
 * @param {MouseEvent} event
 */
function onClick(event) {
  const cell = event.target instanceof Element && event.target.closest(`${CELL}[aria-current]`);
  if (cell) event.preventDefault();
}

drawTexts(document);
if (matrices.length > 0) {
  matrices.forEach(fitNames);
  measure();
  showPanel();
  addEventListener("hashchange", showPanel);
  addEventListener("keydown", onKey);
  addEventListener("click", onClick);
  byId("close").addEventListener("click", closePanel);
  byId("tools").addEventListener("input", filter);
  // After a reload, the browser may have filled the filter in again.
  addEventListener("pageshow", () => (byId("names").value || byId("kinds").value) && filter());
}
