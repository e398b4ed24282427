/**
 * Runs a script on its command-line arguments. If it fails, prints the reason without a stack trace, and exits with 1.
 * @param {(words: string[]) => Promise<void>} script
 */
export async function runScript(script) {
  try {
    await script(process.argv.slice(2));
  } catch (error) {
    console.error(`error: ${error instanceof Error ? error.message : error}`);
    process.exit(1);
  }
}
