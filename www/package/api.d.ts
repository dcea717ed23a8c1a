/** What to plan. Only `files` is needed. It is the JSON of a scenario file. */
export interface Scenario {
  /** Text by path, such as `main.tf` or `modules/web/main.tf`. */
  files: Record<string, string>;
  /** The text of `terraform.tfstate`. */
  state?: string;
  /** Values as `-var` takes them. */
  variables?: Record<string, string>;
  /** Paths in `files`, as `-var-file` takes them. */
  variable_files?: string[];
  workspace?: string | null;
  run?: {
    mode?: "normal" | "destroy" | "refresh-only";
    targets?: string[];
    replace?: string[];
    allow_empty_apply?: boolean;
  };
  behaviour?: {
    like?: "terraform" | "terraform-0.12" | "opentofu" | "hcp";
    cbd_does_not_spread?: boolean;
    updates_before_lone_deletes?: boolean;
  };
  /** What only the remote API knows. With `enforced`, a step that runs into a hazard fails. */
  api?: { enforced?: boolean; rules?: ApiRule[] };
  /** Answers to questions of the kind `update-or-replace`. */
  answers?: { resource_type: string; attribute: string; replaces: boolean }[];
  /** Answers to questions of the kind `data-value`: the text of a JSON object, by address. */
  data_values?: Record<string, string>;
  /** `failing` and `held_back` hold ids of steps. */
  schedule?: { parallelism?: number; seed?: number; failing?: string[]; held_back?: string[] };
}

export type ApiRule =
  | { unique: { resource: string; attribute: string } }
  | { uses: { holder: string; holder_attribute: string; resource: string; attribute: string } }
  | { detaches: { resource: string; holder: string; unless_last: boolean } };

export interface Plan {
  /** Such as "Plan: 1 to add, 0 to change, 1 to destroy." */
  summary: string;
  /** The plan as Terraform prints it, with sensitive values masked. */
  text: string;
  changes: Change[];
  /** Each entry comes after all that it waits for. */
  order: OrderEntry[];
  /** At most 200,000, with the gaps last. */
  hazards: Hazard[];
  /** What planwalk cannot know. While there are any, the plan may differ from Terraform's. */
  questions: Question[];
  /** Warnings. */
  diagnostics: Diagnostic[];
}

export interface Change {
  address: string;
  /** Two for a replacement, in their order. None for a data source that leaves the state. */
  actions: ("create" | "update" | "delete" | "read" | "forget")[];
  createBeforeDestroy: boolean;
}

export interface OrderEntry {
  /** A step, such as `delete aws_instance.web[1]`, or `junction N`, which only passes waits on. */
  id: string;
  after: string[];
  /** From 0. The steps of one wave may run at once. */
  wave: number;
}

export interface Hazard {
  kind: "in-use" | "name-clash" | "gap";
  /** In every schedule that the order allows, or only in some. */
  when: "always" | "race";
  steps: string[];
  message: string;
}

export type Question =
  | { kind: "update-or-replace"; resourceType: string; attribute: string }
  | { kind: "data-value"; address: string };

export interface Diagnostic {
  severity: "error" | "warning";
  summary: string;
  detail: string;
  hint: string | null;
  file: string | null;
  line: number | null;
}

export interface Simulation {
  plan: Plan;
  /** The steps in the order in which they end, then those that were skipped. */
  log: { step: string; outcome: "done" | "failed" | "skipped"; message?: string }[];
  /** The next `terraform.tfstate`. Like a real one, it holds sensitive values in the clear. */
  state: string;
}

/** The configuration does not plan. */
export class PlanError extends Error {
  readonly diagnostics: Diagnostic[];
}

/** Rejects with a {@link PlanError} where Terraform would refuse to plan. */
export function plan(scenario: Scenario): Promise<Plan>;

/** Plans, then applies in simulation. It runs no provider or provisioner. */
export function simulate(scenario: Scenario): Promise<Simulation>;
