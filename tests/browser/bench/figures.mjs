import { gzipSync } from "node:zlib";

export function percentiles(times) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share) => sorted[Math.ceil(sorted.length * share) - 1].toFixed(1);
  return `median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`;
}

export async function gzipped(bodies) {
  const sizes = (await Promise.all(bodies)).map((body) => gzipSync(body, { level: 9 }).length);
  return `${Math.round(sizes.reduce((sum, size) => sum + size, 0) / 1000)} kB`;
}
