// Runs serve_copy.py under Pyodide. The argument is the folder that holds it and `trainer`.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const { loadPyodide } = createRequire(import.meta.url)("pyodide"); // found through NODE_PATH
const python = await loadPyodide();
python.mountNodeFS("/project", process.argv[2]);
const answer = python.runPython(`
import sys
sys.path.append("/project")
from serve_copy import answer
answer`);
for await (const line of createInterface({ input: process.stdin })) console.log(answer(line));
