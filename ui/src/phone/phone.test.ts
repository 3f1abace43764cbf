import { describe, expect, test } from "vitest";
import { nextStep, type Place } from "./steps";
import { arrow, withCtrl } from "./terminal/keys";
import { createLoan } from "./terminal/loan";

test("from any place to any other, the history ends as the list, then the node, then the dialog", () => {
  const places = [undefined, "a", "b"].flatMap((node): Place[] => [{ node }, { node, isCovered: true }]);
  const wayTo = ({ node, isCovered }: Place) => [
    {},
    ...(node ? [{ node }] : []),
    ...(isCovered ? [{ node, isCovered }] : []),
  ];
  for (const from of places) {
    for (const to of places) {
      const entries: Place[] = wayTo(from);
      for (let step = nextStep(from, to); step; step = nextStep(entries.at(-1)!, to)) {
        if (step.move !== "push") entries.pop();
        if (step.move !== "back") entries.push(step.to);
      }
      expect(entries).toEqual(wayTo(to));
    }
  }
});

test("Ctrl goes with the next key, and passes over what is not one", () => {
  expect(["c", "C", "[", " ", "1"].map(withCtrl)).toEqual(["\x03", "\x03", "\x1b", "\0", "1"]);
  expect([arrow("left", false), arrow("left", true)].map(withCtrl)).toEqual(["\x1b[1;5D", "\x1b[1;5D"]);
  expect(["\x1b[I", "pasted"].map(withCtrl)).toEqual([undefined, undefined]);
});

describe("a borrowed size", () => {
  const [DESKTOP, PHONE, TYPING] = [
    { cols: 120, rows: 40 },
    { cols: 46, rows: 44 },
    { cols: 46, rows: 22 },
  ];
  function terminal() {
    const pty = { size: DESKTOP, reported: undefined as typeof DESKTOP | undefined, isReachable: true };
    const loan = createLoan(
      () => pty.reported ?? pty.size,
      async (grid) => (pty.isReachable ? (pty.size = grid) : Promise.reject(new Error("down"))),
    );
    return { pty, loan };
  }

  test.each([undefined, DESKTOP])("goes back after several changes, while the core reports %o", async (reported) => {
    const { pty, loan } = terminal();
    pty.reported = reported;
    await loan.take(PHONE);
    await loan.take(TYPING);
    expect(pty.size).toBe(TYPING);
    await loan.giveBack();
    expect(pty.size).toBe(DESKTOP);
  });

  test("is still owed when it is borrowed again before the core has reported its return", async () => {
    const { pty, loan } = terminal();
    await loan.take(PHONE);
    pty.reported = PHONE;
    await loan.giveBack();
    await loan.take(PHONE);
    expect(pty.size).toBe(PHONE);
    await loan.giveBack();
    expect(pty.size).toBe(DESKTOP);
  });

  test("stays as another viewer has set it since", async () => {
    const { pty, loan } = terminal();
    await loan.take(PHONE);
    pty.size = { cols: 90, rows: 30 };
    await loan.giveBack();
    expect(pty.size).toEqual({ cols: 90, rows: 30 });
  });

  test("is overdue while the line is down", async () => {
    const { pty, loan } = terminal();
    await loan.take(PHONE);
    pty.isReachable = false;
    await expect(loan.giveBack()).rejects.toThrow("down");
    expect(loan.isOverdue()).toBe(true);
    pty.isReachable = true;
    await loan.giveBack();
    expect([pty.size, loan.isOverdue()]).toEqual([DESKTOP, false]);
  });
});
