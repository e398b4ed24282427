// The modules that build-plugin.js writes into the plugin.

declare module "dfmap:program" {
  export const workerScript: string;
  /** The WebAssembly module, compressed with gzip and then encoded in base 64. */
  export const core: string;
  export const coreWithoutRelaxedSimd: string;
}

declare module "dfmap:console-lines" {
  /** Returns what the world file holds. */
  export function readWorld(game: typeof df): Promise<Record<string, unknown>>;
  /** Returns what the empire file holds. */
  export function readEmpire(game: typeof df): Record<string, unknown>;
}
