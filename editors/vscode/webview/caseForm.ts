// The form for a new case.

import type { FromCaseForm, ToCaseForm } from "./messages";
import { connect, element, field, row } from "./page.js";

const heading = element("h2");
const note = element("p");
const input = element("textarea", { rows: 8, required: true, spellcheck: false });
const answer = element("textarea", { rows: 5, spellcheck: false });
const refusal = element("p", { className: "error", role: "alert" });
const form = element(
  "form",
  {},
  heading,
  note,
  field("Input", input),
  field("Expected output", answer),
  row(element("button", {}, "Save and run")),
  refusal,
);

const send: (message: FromCaseForm) => void = connect((message: ToCaseForm) => {
  if (message.kind === "refused") {
    refusal.textContent = message.why;
    return;
  }
  [heading.textContent, note.textContent] = [message.heading, message.note];
  [input.value, answer.value] = [message.input, message.answer];
  document.body.append(form);
  input.focus();
});

form.onsubmit = (event) => {
  event.preventDefault();
  refusal.textContent = "";
  send({ kind: "save", input: input.value, answer: answer.value });
};
