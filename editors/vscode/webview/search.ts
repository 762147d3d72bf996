// The panel of "Find a Counterexample": the form, the progress, and a place for the outcome.

import type { FromSearch, SearchChoices, ToSearch } from "./messages";
import { drawList, drawOutcome } from "./outcome.js";
import { button, connect, element, field, row } from "./page.js";

const NONE = -1;

const heading = element("h2");
const other = element("select");
const statement = element("textarea", { rows: 3, placeholder: "Select all of the problem's page, and paste it here." });
const seconds = element("input", { type: "number", min: "1", max: "3600", value: "10", required: true });
const rules = element("div");
const choices = element(
  "fieldset",
  {},
  row(
    field("A solution that you trust, even a slow one", other),
    button("Browse…", () => send({ kind: "browse" }), "secondary"),
  ),
  field("The statement (optional)", statement),
  rules,
  row(field("Seconds", seconds), element("button", {}, "Search")),
);
const form = element("form", {}, heading, choices);
const progressText = element("span", { role: "status" });
const cancel = () => send({ kind: "cancel" });
const progress = row(button("Cancel", cancel, "secondary"), element("progress"), progressText);
const result = element("div");

function chosen(): SearchChoices {
  return { other: Number(other.value), statement: statement.value, seconds: seconds.valueAsNumber };
}

function setSearching(isSearching: boolean): void {
  choices.disabled = result.hidden = isSearching;
  progress.hidden = !isSearching;
}

function showSolutions(others: string[], chosenNow: number | undefined): void {
  const before = other.value || String(NONE);
  const none = new Option("None", String(NONE));
  other.replaceChildren(none, ...others.map((name, index) => new Option(name, String(index))));
  other.value = chosenNow === undefined ? before : String(chosenNow);
}

function showRules(all: string[]): void {
  const forget = button("Forget these rules", () => send({ kind: "forget" }), "secondary");
  rules.replaceChildren(...(all.length === 0 ? [] : [element("span", {}, "Your rules:"), drawList(all), forget]));
}

function showKept(text: string, isKept: boolean): void {
  const line = result.querySelector("#kept");
  line?.replaceChildren(text);
  line?.classList.toggle("error", !isKept);
  result.querySelectorAll<HTMLElement>(".until-kept").forEach((it) => (it.hidden = isKept));
}

const actions = {
  keep: () => send({ kind: "keep" }),
  compare: () => send({ kind: "compare" }),
  notLegal: (rule: string) => {
    if (form.reportValidity()) {
      send({ kind: "notLegal", choices: chosen(), rule });
    }
  },
};

const send: (message: FromSearch) => void = connect((message: ToSearch) => {
  switch (message.kind) {
    case "solutions":
      heading.textContent = `Find a counterexample for ${message.source}`;
      showSolutions(message.others, message.chosen);
      break;
    case "progress":
      progressText.textContent = message.text;
      setSearching(true);
      break;
    case "outcome":
      result.replaceChildren(drawOutcome(message.outcome, actions));
      setSearching(false);
      result.scrollIntoView({ block: "nearest" });
      break;
    case "ruledOut":
      showRules(message.rules);
      break;
    case "kept":
      showKept(message.text, message.isKept);
  }
});

form.onsubmit = (event) => {
  event.preventDefault();
  send({ kind: "search", choices: chosen() });
};
setSearching(false);
document.body.append(form, progress, result);
