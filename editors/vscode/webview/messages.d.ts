// What the extension and its two panels say to each other.

export interface CaseDraft {
  input: string;
  answer: string;
}

export type ToCaseForm =
  | ({ kind: "fill"; heading: string; note: string } & CaseDraft)
  | { kind: "refused"; why: string };

export type FromCaseForm = { kind: "save" } & CaseDraft;

export interface SearchChoices {
  /** An index into the other solutions, or -1 for none. */
  other: number;
  statement: string;
  seconds: number;
}

export interface TitledText {
  title: string;
  text: string;
}

export interface Find {
  texts: TitledText[];
  /** Says how sure the input is to be legal, and introduces `assumptions`. */
  legality: string;
  assumptions: string[];
  canKeep: boolean;
  canRuleOut: boolean;
  canCompare: boolean;
}

export interface Outcome {
  headline: string;
  sentences: string[];
  find?: Find;
  /** Such as what a compiler said, or examples to check by hand. Each inner list is one row. */
  texts: TitledText[][];
  warnings: string[];
  errors: string[];
  inferredSpec?: string;
}

export type ToSearch =
  | { kind: "solutions"; source: string; others: string[]; chosen?: number }
  | { kind: "progress"; text: string }
  | { kind: "outcome"; outcome: Outcome }
  | { kind: "ruledOut"; rules: string[] }
  | { kind: "kept"; text: string; isKept: boolean };

export type FromSearch =
  | { kind: "search"; choices: SearchChoices }
  | { kind: "notLegal"; choices: SearchChoices; rule: string }
  | { kind: "browse" | "cancel" | "keep" | "compare" | "forget" };
