import { expect, test } from "vitest";
import type { ListedModel, ProviderStatus } from "../../ipc";
import { readDollars, readTokens, showDollars, showWindow } from "./amounts";
import { draftOf, keepsKey, newDraft, problemOfVariable, settingsOf } from "./draft";
import { groupModels, unlisted } from "./groups";

const listed = (provider: string, model: string): ListedModel => ({
  id: `${provider}/${model}`,
  provider,
  model,
  is_default: false,
});
const MODELS = [listed("hub", "acme/sage-mini"), listed("hub", "other"), listed("local", "sage")];

test("a window is shown as its makers name it, and a small price is not rounded to nothing", () => {
  expect([8192, 32_768, 128_000, 200_000, 1_048_576, 1_047_576].map(showWindow).join()).toBe(
    "8K,32K,128K,200K,1M,1.05M",
  );
  expect([0, 0.0004, 0.075, 0.3, 3, 1234.5].map(showDollars).join(" ")).toBe("$0 $0.0004 $0.075 $0.30 $3 $1,234.50");
});

test("a cap is read with separators and units, and anything doubtful is refused", () => {
  expect(["", "0", "500,000", " 1.1k ", "2M"].map((it) => readTokens(it))).toEqual(
    [undefined, 0, 500_000, 1100, 2e6].map((value) => ({ value })),
  );
  expect(["$5", ".5", "1,000.25"].map((it) => readDollars(it).value)).toEqual([5, 0.5, 1000.25]);
  for (const typed of ["1,5", "-1", "1.5", "1e3", "ten", "9".repeat(20)])
    expect(readTokens(typed).problem).toBeTruthy();
  for (const typed of ["1,5", "0,500", "-1", "5k", "$"]) expect(readDollars(typed).problem).toBeTruthy();
});

test("the provider of the best match comes first, and a provider's name finds its models", () => {
  const found = (query: string) => groupModels(MODELS, query).map(({ models }) => models.map(({ id }) => id));
  expect(found("sage")).toEqual([["local/sage"], ["hub/acme/sage-mini"]]);
  expect(found("hub mini")).toEqual([["hub/acme/sage-mini"]]);
});

test("a name that nobody lists is offered for the provider that it names, or else for each", () => {
  const offered = (query: string) => unlisted([{ name: "hub" }, { name: "local" }], MODELS, query);
  expect(offered("local/new")).toEqual(["local/new"]);
  expect(offered("acme/new")).toEqual(["hub/acme/new", "local/acme/new"]);
  expect(["local/sage", "local/", "two words"].flatMap(offered)).toEqual([]);
});

test("an edit keeps what the form does not show, and a stored key only for the same host", () => {
  const settings = { api: "anthropic", headers: { "X-Team": "shop" }, models: { small: { context: 9 } } } as const;
  const before: ProviderStatus = { ...settings, name: "work", key: "keyring", problem: "It is down." };
  expect(settingsOf(draftOf(before), before)).toEqual(settings);
  const keepsAt = (address: string) => keepsKey({ ...draftOf(before), address }, before);
  expect(["", "https://api.anthropic.com/v1", "https://example.com", "nonsense"].map(keepsAt)).toEqual([
    true,
    true,
    false,
    false,
  ]);
  expect(newDraft("openai", ["openai", "openai-2"]).name).toBe("openai-3");
});

test("a key is not taken for the name of a variable", () => {
  for (const key of ["sk-made-up", "gsk_madeUp0123456789madeUp0123", "$MY_KEY"])
    expect(problemOfVariable(key)).toBeTruthy();
  for (const name of ["MY_KEY", "my_key_2", "A_VERY_LONG_NAME_OF_A_KEY_2"])
    expect(problemOfVariable(name)).toBeUndefined();
});
