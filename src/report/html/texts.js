// Numbers the lines of a text, and draws its boards. Text enters only through `textContent`.

/** @typedef {{ text: string, isMarked: boolean }} Span */

const LARGEST_CELL = 24;
/** Letters that name a colour. Others get one by their code. */
const COLOURS = new Map(Object.entries({ R: 1, G: 2, B: 3, Y: 4, P: 5, O: 6, C: 7 }));

/**
 * @param {string} tag
 * @param {string} [className]
 * @param {string} [text]
 */
function make(tag, className = "", text = "") {
  const element = document.createElement(tag);
  if (className) element.className = className;
  if (text) element.textContent = text;
  return element;
}

/**
 * @param {HTMLElement} pre
 * @returns {Span[][]}
 */
function linesOf(pre) {
  /** @type {Span[][]} */
  const lines = [[]];
  for (const node of pre.childNodes) {
    (node.textContent ?? "").split("\n").forEach((text, index) => {
      if (index > 0) lines.push([]);
      if (text) lines[lines.length - 1].push({ text, isMarked: node.nodeName === "MARK" });
    });
  }
  return lines.slice(0, -1);
}

/** @param {string} value */
function colourOf(value) {
  if (value === "." || value === "0") return "empty";
  if (value === "#") return "wall";
  const number = Math.abs(Number(value)) || value.charCodeAt(0);
  return `c${COLOURS.get(value) ?? ((number - 1) % 9) + 1}`;
}

/**
 * @param {Span[][]} lines
 * @param {number} firstLine
 * @param {boolean} hasWords
 * @param {boolean} isZoomed
 */
function drawBoard(lines, firstLine, hasWords, isZoomed) {
  const rows = lines.map((spans) =>
    spans.flatMap(({ text, isMarked }) =>
      (text.match(hasWords ? /\S+/g : /\S/g) ?? []).map((text) => ({ text, isMarked })),
    ),
  );
  const fit = (/** @type {number} */ room, /** @type {number} */ cells) =>
    isZoomed ? LARGEST_CELL : Math.max(3, Math.min(LARGEST_CELL, Math.floor(room / cells)));
  const widest = fit(Math.min(520, innerWidth - 90), rows[0].length);
  const height = Math.min(widest, fit(Math.max(400, innerHeight - 290), rows.length));
  // The cells of a tall, narrow board are easier to see if they are wide.
  const width = Math.max(height, Math.min(widest, 11));
  const isTiny = height < 12;
  const board = make("div", isTiny ? "board tiny" : "board");
  let longest = 1;
  rows.forEach((cells, index) => {
    const row = board.appendChild(make("div"));
    row.dataset.line = String(firstLine + index);
    for (const { text, isMarked } of cells) {
      row.append(make(isMarked ? "mark" : "span", colourOf(text), isTiny ? "" : text));
      longest = Math.max(longest, text.length);
    }
    if (cells.some((cell) => cell.isMarked)) {
      row.className = "differs";
      board.classList.add("compared");
    }
  });
  const sizes = { width, height, glyph: height * [0.62, 0.5, 0.42][longest - 1] };
  for (const [name, size] of Object.entries(sizes)) board.style.setProperty(`--${name}`, `${size}px`);
  board.style.setProperty("--columns", String(rows[0].length));
  board.style.setProperty("--rows", String(rows.length));
  return board;
}

/**
 * @param {Span[]} spans
 * @param {number} number
 */
function drawLine(spans, number) {
  const line = make("div", "line");
  line.dataset.line = String(number);
  for (const { text, isMarked } of spans) {
    line.append(make(isMarked ? "mark" : "span", "", text));
    if (isMarked) line.classList.add("differs");
  }
  return line;
}

/**
 * @param {HTMLElement} figure
 * @param {string} label
 * @param {() => void} act
 */
function addSwitch(figure, label, act) {
  const button = make("button", "", label);
  button.ariaPressed = "false";
  button.addEventListener("click", () => {
    button.ariaPressed = String(button.ariaPressed !== "true");
    act();
  });
  const bar = figure.querySelector(".switches") ?? make("div", "switches");
  bar.append(button);
  figure.querySelector("figcaption")?.append(bar);
}

/** @param {HTMLElement} figure */
function drawText(figure) {
  const pre = figure.querySelector("pre");
  if (!pre) return;
  const lines = linesOf(pre);
  const first = Number(figure.dataset.line);
  const boards = (figure.dataset.boards?.split(" ") ?? []).map((board) => board.split(":"));
  const body = make("div", "lines");
  body.style.setProperty("--digits", `${String(first + lines.length - 1).length}ch`);
  let [hasCells, isZoomed] = [boards.length > 0, false];
  const draw = () => {
    body.replaceChildren();
    body.classList.toggle("cells", hasCells);
    const starts = new Map(hasCells ? boards.map((board) => [Number(board[0]), board]) : []);
    for (let at = 0; at < lines.length; ) {
      const board = starts.get(at);
      const end = board ? Number(board[1]) : at + 1;
      body.append(
        board
          ? drawBoard(lines.slice(at, end), first + at, board[2] === "Words", isZoomed)
          : drawLine(lines[at], first + at),
      );
      at = end;
    }
  };
  draw();
  pre.replaceWith(body);
  if (body.querySelector(".tiny")) {
    figure.classList.add("zoomable");
    addSwitch(figure, "zoom", () => {
      isZoomed = !isZoomed;
      draw();
    });
  }
  if (hasCells) {
    addSwitch(figure, "text", () => {
      hasCells = !hasCells;
      draw();
    });
  }
}

/** @param {ParentNode} root */
function drawTexts(root) {
  for (const figure of root.querySelectorAll("figure")) drawText(figure);
}

