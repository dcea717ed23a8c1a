import { type Assets, compile } from "./assets";
import type { Prepared } from "./prepared";

/** How long an overtaken request may hold the worker. A restart costs less than waiting longer. */
const PATIENCE_MS = 400;

/** After a prepared answer, the download waits this long, so that the picture is drawn first. */
const HEAD_START_MS = 200;

/** A call of one of the functions that crates/wasm exports. */
export interface Call {
  name: string;
  args: unknown[];
  /** The name and text of each provider catalogue to add first. */
  catalogs?: [string, string][];
}

type Answer = { value: unknown } | { error: string };

/** An answer, or the providers whose catalogues it would take to give one. */
export type Reply = Answer | { needs: string[] };

interface Job {
  call: Call;
  slot?: string;
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/** The engine in its worker. Any number of playgrounds can share one. */
export class Engine {
  private module?: Promise<WebAssembly.Module>;
  private readonly queue: Job[] = [];
  private worker?: Promise<Worker>;
  private running?: Job;
  private watchdog?: number;

  constructor(
    private readonly assets: Assets,
    private readonly prepared?: Promise<Prepared>,
  ) {
    if (!prepared) this.started();
  }

  /** A call overtakes earlier ones in the same slot, which resolve to `undefined` unless they finish first. */
  async call(name: string, args: unknown[], slot?: string): Promise<unknown> {
    const known = (await this.prepared)?.(name, args);
    if (slot !== undefined) this.overtake(slot);
    if (known) {
      setTimeout(() => this.started(), HEAD_START_MS);
      return known;
    }
    return new Promise((resolve, reject) => {
      this.queue.push({ call: { name, args }, slot, resolve, reject });
      this.next();
    });
  }

  private overtake(slot: string): void {
    const waiting = this.queue.findIndex((job) => job.slot === slot);
    if (waiting >= 0) this.queue.splice(waiting, 1)[0]?.resolve(undefined);
    if (this.running?.slot === slot) {
      const job = this.running;
      this.watchdog ??= window.setTimeout(() => {
        this.stop();
        this.finish(job, { value: undefined });
      }, PATIENCE_MS);
    }
  }

  private next(): void {
    const job = this.running ? undefined : this.queue.shift();
    if (!job) return;
    this.running = job;
    this.started().then(
      (worker) => {
        if (this.running !== job) return;
        worker.onmessage = (event: MessageEvent<Reply>) => this.receive(worker, job, event.data);
        worker.onerror = (event) => this.finish(job, { error: event.message ?? "The worker did not start." });
        worker.postMessage(job.call);
      },
      (error: Error) => this.finish(job, { error: error.message }),
    );
  }

  private async receive(worker: Worker, job: Job, reply: Reply): Promise<void> {
    if (!("needs" in reply)) return this.finish(job, reply);
    try {
      const load = async (name: string): Promise<[string, string]> => {
        const response = await this.assets.fetch(`catalog/${name}.txt`);
        return [name, await response.text()];
      };
      const catalogs = await Promise.all(reply.needs.map(load));
      if (this.running === job) worker.postMessage({ ...job.call, catalogs });
    } catch (error) {
      this.finish(job, { error: `A provider's catalogue could not be loaded. ${error}` });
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
    this.worker = undefined;
  }
}
