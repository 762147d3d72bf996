// What both panels need. A string always becomes a text node, so it can never be read as markup.

declare function acquireVsCodeApi(): { postMessage(message: unknown): void };

type Child = Node | string | false | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return element("button", { type: "button", onclick, className }, label);
}

export function field(label: string, control: HTMLElement): HTMLLabelElement {
  return element("label", {}, element("span", {}, label), control);
}

export function row(...children: Child[]): HTMLDivElement {
  return element("div", { className: "row" }, ...children);
}

/** Gives the function that sends a message to the extension. */
export function connect(onMessage: (message: never) => void): (message: unknown) => void {
  const editor = acquireVsCodeApi();
  window.addEventListener("message", (event) => onMessage(event.data as never));
  editor.postMessage("ready");
  return (message) => editor.postMessage(message);
}
