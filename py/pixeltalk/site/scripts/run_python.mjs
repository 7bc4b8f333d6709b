// Runs a Python script in Pyodide. runtime.py's `run_in_pyodide` describes the job.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const job = JSON.parse(process.argv[2]);
const { loadPyodide } = await import(pathToFileURL(join(job.pyodide, "pyodide.mjs")).href);
const pyodide = await loadPyodide({
  indexURL: job.pyodide,
  stdLibURL: job.stdlib ?? undefined,
  env: {
    PYTHONHASHSEED: "0", // the same source makes the same bytecode
    PYTHONNODEBUGRANGES: "1", // columns for tracebacks would add a fifth to its download
    PYTHONDONTWRITEBYTECODE: "1",
  },
});
for (const [path, source] of Object.entries(job.mounts)) pyodide.mountNodeFS(path, source);
pyodide.pyimport("sys").argv.extend(job.arguments);
try {
  await pyodide.runPythonAsync(readFileSync(job.script, "utf8"), { filename: job.script });
} catch (error) {
  console.error(String(error));
  process.exitCode = 1;
}
