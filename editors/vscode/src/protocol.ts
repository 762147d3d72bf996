// The parts of crosscheck's JSON that the extension reads. `docs/reference/json.md` describes them.

export type Verdict = "AC" | "AGREE" | "RAN" | "SKIP" | "WA" | "DIFFER" | "RE" | "TLE" | "MLE" | "OLE" | "CE" | "JE";

export interface Report<Problem> {
  status: "passed" | "failed" | "unproven" | "interrupted";
  error?: string;
  problems: Problem[];
}

export interface ListedText {
  file: string | null;
  text: string | null;
}

export interface ListedCase {
  name: string;
  input: ListedText;
  answer: ListedText | null;
}

export interface Listing {
  cases: ListedCase[];
  other_sources: string[];
  warnings: string[];
}

export interface Clip {
  text: string;
  bytes: number;
  is_whole: boolean;
}

export interface Excerpt {
  first_line: number;
  lines: string[];
}

export interface Place {
  file: string;
  line: number;
}

export interface Explanation extends Partial<Place> {
  cause: string;
  callers: Place[];
}

export interface Evidence {
  difference: { expected: Excerpt; actual: Excerpt } | null;
  stderr: string;
  notes: string[];
  explanation?: Explanation;
}

export interface CaseResult {
  case: string;
  verdict: Verdict;
  cpu_ms: number;
  message: string;
  evidence?: Evidence;
  details?: {
    case?: { input: Clip; answer: Clip | null };
    /** Absent if it is the answer, byte for byte. */
    output?: Clip;
    evidence: Evidence;
  };
}

export interface Notices {
  warnings: string[];
  errors: string[];
}

export interface RunProblem extends Notices {
  solutions: { broken_promises?: string[] }[];
  results: CaseResult[];
}

export interface Fault {
  program: string;
  verdict: Verdict;
  message: string;
  evidence: Evidence;
}

export interface Failure {
  input: string;
  input_bytes: number;
  legality: "checked" | "likely" | "doubtful";
  assumptions: string[];
  rule_out_flags?: string[];
  outputs: Record<string, string>;
  trusted_output?: string;
  truncated: boolean;
  case?: string;
  saved: string | null;
  faults: Fault[];
}

export interface StressProblem extends Notices {
  inputs: number;
  is_unchecked?: boolean;
  inferred?: { spec: string };
  guessed_bounds?: string[];
  alone?: { suspicion: Failure | null; examples: { input: string; output: string }[] };
  failures: Failure[];
}

export interface Addition extends Notices {
  case: string | null;
  written: string[];
  invalid: { line: number; message: string } | null;
}

export interface Arrival {
  title: string;
  source: string | null;
  solutions_folder: string;
  warnings: string[];
}

export type Event =
  | { event: "building" }
  | ({ event: "result" } & CaseResult)
  | ({ event: "judged" } & RunProblem)
  | { event: "searched"; inputs: number }
  | { event: "shrinking"; bytes: number }
  | { event: "explaining" }
  | { event: "listening"; port: number }
  | ({ event: "arrived" } & Arrival)
  | { event: "refused" | "lost"; why: string }
  | { event: "report"; report: Report<unknown> };
