import { type Assets, compile } from "./assets";
import type { Prepared } from "./prepared";

/** How long a call that is no longer wanted may hold the worker. A restart costs less than waiting longer. */
const PATIENCE_MS = 150;

/** After a prepared answer, the download waits this long, so that the picture is drawn first. */
const HEAD_START_MS = 200;

/** A call of one of the functions that crates/wasm exports. */
export interface Call {
  name: string;
  args: unknown[];
  /** To hold first. */
  state?: Uint8Array;
  /** To add first. */
  catalogs?: Catalog[];
}

type Catalog = [provider: string, text: string];

type Answer = { value: unknown } | { error: string };

/** An answer, or the providers whose catalogues it would take to give one. */
export type Reply = Answer | { needs: string[] };

interface Job {
  call: Call;
  slot?: string;
  /** Since when the worker has been busy with it, if it is. */
  postedAt?: number;
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/** The engine in its worker. Any number of playgrounds can share one. */
export class Engine {
  private module?: Promise<WebAssembly.Module>;
  private readonly queue: Job[] = [];
  private readonly catalogs = new Map<string, Promise<string>>();
  private worker?: Promise<Worker>;
  private heldState?: Uint8Array;
  private running?: Job;
  private watchdog?: number;

  constructor(
    private readonly assets: Assets,
    private readonly prepared?: Promise<Prepared>,
  ) {
    if (!prepared) this.started();
  }

  /** A call cancels earlier ones in the same slot, which resolve to `undefined` unless they finish first. */
  call(name: string, args: unknown[], slot?: string): Promise<unknown> {
    return this.enqueue({ name, args }, slot);
  }

  /** Calls `respond`. The worker is sent `state` only if it is another array than the last. */
  async respond(request: Uint8Array, state: Uint8Array, slot?: string): Promise<unknown> {
    const known = (await this.prepared)?.(request, state);
    if (!known) return this.enqueue({ name: "respond", args: [request], state }, slot);
    if (slot !== undefined) this.cancel(slot);
    setTimeout(() => this.started(), HEAD_START_MS);
    return known;
  }

  /** Gives up on the calls in a slot. One that has held the worker too long is ended with the worker. */
  cancel(slot: string): void {
    const waiting = this.queue.findIndex((job) => job.slot === slot);
    if (waiting >= 0) this.queue.splice(waiting, 1)[0]?.resolve(undefined);
    const job = this.running;
    if (job?.slot !== slot) return;
    if (job.postedAt === undefined) {
      this.finish(job, { value: undefined });
      return;
    }
    const restart = (): void => {
      this.stop();
      this.finish(job, { value: undefined });
    };
    this.watchdog ??= window.setTimeout(restart, job.postedAt + PATIENCE_MS - performance.now());
  }

  private enqueue(call: Call, slot?: string): Promise<unknown> {
    if (slot !== undefined) this.cancel(slot);
    return new Promise((resolve, reject) => {
      this.queue.push({ call, slot, resolve, reject });
      this.next();
    });
  }

  private next(): void {
    const job = this.running ? undefined : this.queue.shift();
    if (!job) return;
    this.running = job;
    this.run(job).then(
      (answer) => this.finish(job, answer),
      (error: Error) => this.finish(job, { error: error.message }),
    );
  }

  private async run(job: Job): Promise<Answer> {
    const worker = await this.started();
    let catalogs: Catalog[] = [];
    while (this.running === job) {
      const reply = await new Promise<Reply>((resolve) => {
        worker.onmessage = (event: MessageEvent<Reply>) => resolve(event.data);
        worker.onerror = (event) => resolve({ error: event.message ?? "The worker did not start." });
        const state = job.call.state === this.heldState ? undefined : job.call.state;
        worker.postMessage({ ...job.call, state, catalogs });
        this.heldState = state ?? this.heldState;
        job.postedAt = performance.now();
      });
      job.postedAt = undefined;
      if (!("needs" in reply)) return reply;
      catalogs = await Promise.all(reply.needs.map((name) => this.catalog(name)));
    }
    return { value: undefined };
  }

  private async catalog(name: string): Promise<Catalog> {
    const text =
      this.catalogs.get(name) ?? this.assets.fetch(`catalog/${name}.txt`).then((file) => file.text());
    this.catalogs.set(name, text);
    try {
      return [name, await text];
    } catch (error) {
      this.catalogs.delete(name);
      throw new Error(`The catalogue of ${name} could not be loaded. ${error}`);
    }
  }

  private finish(job: Job, reply: Answer): void {
    if (this.running !== job) return;
    clearTimeout(this.watchdog);
    this.watchdog = this.running = undefined;
    if ("error" in reply) {
      // After a trap, the instance's memory cannot be trusted.
      this.stop();
      job.reject(new Error(reply.error));
    } else {
      job.resolve(reply.value);
    }
    this.next();
  }

  private started(): Promise<Worker> {
    if (!this.worker) {
      this.worker = this.start();
      // The next call hears of the failure, and the one after it tries again.
      this.worker.catch(() => {
        this.module = undefined;
      });
    }
    return this.worker;
  }

  private async start(): Promise<Worker> {
    this.module ??= compile(this.assets, "engine.wasm");
    const worker = this.assets.startWorker();
    const failed = new Promise<never>((_, reject) => {
      worker.onerror = () => reject(new Error("The worker did not start."));
    });
    worker.postMessage(await Promise.race([this.module, failed]));
    return worker;
  }

  private stop(): void {
    this.worker?.then(
      (worker) => worker.terminate(),
      () => {},
    );
    this.worker = this.heldState = undefined;
  }
}
