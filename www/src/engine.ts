import { type Assets, compile } from "./assets";

/** How long an overtaken request may hold the worker. A restart costs less than waiting longer. */
const PATIENCE_MS = 400;

/** A call of one of the functions that crates/wasm exports. */
export interface Call {
  name: string;
  args: unknown[];
}

export type Reply = { value: unknown } | { error: string };

interface Job {
  call: Call;
  slot?: string;
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/** The engine in its worker. Any number of playgrounds can share one. */
export class Engine {
  private readonly module: Promise<WebAssembly.Module>;
  private readonly queue: Job[] = [];
  private worker?: Promise<Worker>;
  private running?: Job;
  private watchdog?: number;

  constructor(private readonly assets: Assets) {
    this.module = compile(assets, "engine.wasm");
    this.worker = this.start();
  }

  /** A call overtakes earlier ones in the same slot, which resolve to `undefined` unless they finish first. */
  call(name: string, args: unknown[], slot?: string): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (slot !== undefined) this.overtake(slot);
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
    this.worker ??= this.start();
    this.worker.then(
      (worker) => {
        if (this.running !== job) return;
        worker.onmessage = (event: MessageEvent<Reply>) => this.finish(job, event.data);
        worker.onerror = (event) => this.finish(job, { error: event.message ?? "The worker did not start." });
        worker.postMessage(job.call);
      },
      (error: Error) => this.finish(job, { error: error.message }),
    );
  }

  private finish(job: Job, reply: Reply): void {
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

  private async start(): Promise<Worker> {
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
