// `patchbay completions`, in the shells that it is for.
import { execFileSync, spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { program, sandbox } from "../support/programs";

const { root, env, workspace } = sandbox();
afterAll(() => rmSync(root, { recursive: true }));

const inShell = (shell, script) =>
  execFileSync(shell, ["-c", script], {
    cwd: workspace,
    env: { ...env, PATCHBAY: program("patchbay") },
    encoding: "utf8",
  });

test("bash and fish complete a command and its flags", () => {
  const bash = `source <("$PATCHBAY" completions bash); COMP_WORDS=(patchbay serve --p); COMP_CWORD=2
    _patchbay patchbay --p serve; echo "\${COMPREPLY[@]}"`;
  expect(inShell("bash", bash)).toBe("--port\n");
  expect(inShell("fish", '$PATCHBAY completions fish | source; complete -C "patchbay pol"')).toMatch(/^policy\t/);
});

test("zsh registers the script", () => {
  const zsh = 'autoload compinit; compinit -uD; source <("$PATCHBAY" completions zsh); echo $_comps[patchbay]';
  expect(inShell("zsh", zsh)).toBe("_patchbay\n");
});

test("an unknown shell is refused with the known ones", () => {
  const { status, stderr } = spawnSync(program("patchbay"), ["completions", "csh"], { env, encoding: "utf8" });
  expect(status).toBe(2);
  expect(stderr).toMatch(/bash.*fish.*zsh/);
});
