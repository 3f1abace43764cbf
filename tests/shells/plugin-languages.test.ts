// Plugins in the languages whose tools only `make test` installs.
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { pluginFolder } from "../support/plugin-run";
import { REPOSITORY } from "../support/programs";
import { installed } from "../support/shells";

const GO = `//go:build ignore

package main

import "os"

func main() { os.Stdout.WriteString("In " + os.Getenv("CITY")) }`;

const DART = `#!/usr/bin/env dart
import 'dart:io';
void main() => print('In \${Platform.environment['CITY']}');`;

test.each([
  ["a.go", GO, () => dirname(installed("go"))],
  ["a.dart", DART, () => join(REPOSITORY, "target/dart/bin")],
])("%s is compiled once, with more time than a run has", async (name, source, tools) => {
  const box = pluginFolder({ PATCHBAY_TEST_PLUGIN_TIMEOUT_MS: "2000", DART_SUPPRESS_ANALYTICS: "true" });
  const env = { PATH: `${tools()}:/usr/bin:/bin` };
  expect(await box.title(name, source, { env, settings: { CITY: "Oslo" } })).toBe("In Oslo");
  expect(await box.title(name, source, { env: { PATH: "/nowhere" }, settings: { CITY: "Rome" } })).toBe("In Rome");
});

test("PowerShell runs by its extension", async () => {
  const box = pluginFolder({ PATH: `${dirname(installed("pwsh"))}:/usr/bin:/bin` });
  expect(await box.title("a.ps1", '"Sum $(1 + 1)"')).toBe("Sum 2");
});
