// A stand-in for an agent's TUI, for the `command` driver. It reports its status with OSC 7501, takes pastes, and adds
// each prompt as a line of JSON to the file named by its argument.
//
// A turn ends at once, unless the prompt has one of these words. HOLD works until Esc or Tab. ASK asks until `y`.
// FAIL ends in an error. CRASH exits. IGNORE begins no turn. LATE takes a second Enter. `/menu` opens
// a menu, in which Enter chooses.
import { appendFileSync } from "node:fs";

const report = (state) => process.stdout.write(`\x1b]7501;state=${state}\x1b\\`);
let [composer, isPasting, turn] = ["", false, null];

function end(state) {
  turn = null;
  process.stdout.write("\r\n> ");
  report(state);
}

function submit() {
  if (composer.includes("LATE")) return (composer = composer.replace("LATE", "late"));
  if (composer === "/menu") return (composer = "chosen");
  const prompt = composer;
  composer = "";
  if (!prompt || prompt.includes("IGNORE")) return;
  if (process.argv[2]) appendFileSync(process.argv[2], `${JSON.stringify(prompt)}\n`);
  report("working");
  turn = prompt.match(/HOLD|ASK|FAIL|CRASH/)?.[0];
  if (turn === "CRASH") process.exit(3);
  if (turn === "ASK") report("blocked");
  else if (turn !== "HOLD") end(turn === "FAIL" ? "error" : "done");
}

function press(key) {
  if (key === "\x1b[200~" || key === "\x1b[201~") isPasting = key === "\x1b[200~";
  else if (!isPasting && key === "\x1b") return turn && end("idle");
  else if (!isPasting && turn && key === (turn === "ASK" ? "y" : "\t")) end("done");
  else if (!isPasting && key === "\r") return turn || submit();
  else if (!isPasting && key === "\x7f") {
    composer = composer.slice(0, -1);
    process.stdout.write("\b \b");
  } else if (isPasting || key[0] !== "\x1b") {
    composer += key;
    process.stdout.write(key.replace("\n", "\r\n"));
  }
}

process.stdin.setRawMode(true).setEncoding("utf8");
// oxlint-disable-next-line no-control-regex
process.stdin.on("data", (keys) => keys.match(/\x1b\[[\d;<]*[A-Za-z~]|[^]/gu).forEach(press));
process.stdout.write("\x1b[?2004h> ");
report("idle");
