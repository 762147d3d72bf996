// Draws what a search found.

import type { Find, Outcome, TitledText } from "./messages";
import { button, element, field, row } from "./page.js";

export interface Actions {
  keep: () => void;
  compare: () => void;
  notLegal: (rule: string) => void;
}

export function drawOutcome(outcome: Outcome, actions: Actions): HTMLElement {
  const { find, inferredSpec } = outcome;
  return element(
    "section",
    {},
    element("h2", {}, outcome.headline),
    ...outcome.errors.map((text) => element("p", { className: "error", role: "alert" }, text)),
    ...outcome.sentences.map((text) => element("p", {}, text)),
    find && drawFind(find, inferredSpec !== undefined, actions),
    ...outcome.texts.map(drawTexts),
    ...outcome.warnings.map((text) => element("p", { className: "note" }, `Note: ${text}`)),
    inferredSpec !== undefined && drawTexts([{ title: "The input format that was guessed", text: inferredSpec }]),
  );
}

export function drawList(items: string[]): HTMLElement {
  return element("ul", {}, ...items.map((text) => element("li", {}, text)));
}

function drawFind(find: Find, hasSpec: boolean, actions: Actions): HTMLElement {
  const rule = element("input", { placeholder: "For example: n >= 2", spellcheck: false });
  rule.onkeydown = ({ key }) => {
    if (key === "Enter") {
      actions.notLegal(rule.value);
    }
  };
  const spec = hasSpec ? "the format below" : "your spec";
  const ruleLabel = `The rule that it breaks, with the names in ${spec} (optional)`;
  return element(
    "div",
    {},
    drawTexts(find.texts),
    element("p", {}, find.legality),
    find.assumptions.length > 0 && drawList(find.assumptions),
    row(
      find.canKeep && button("Keep as a case", actions.keep, "until-kept"),
      find.canRuleOut && button("That is not legal", () => actions.notLegal(rule.value), "secondary until-kept"),
      find.canCompare && button("Compare the outputs", actions.compare, "secondary"),
    ),
    element("p", { id: "kept", role: "status" }),
    find.canRuleOut && element("div", { className: "until-kept" }, field(ruleLabel, rule)),
  );
}

function drawTexts(texts: TitledText[]): HTMLElement {
  const draw = ({ title, text }: TitledText) =>
    element("figure", {}, element("figcaption", {}, title), element("pre", {}, text));
  return element("div", { className: "texts" }, ...texts.map(draw));
}
