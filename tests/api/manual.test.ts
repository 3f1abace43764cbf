// The manual's links and pictures lead somewhere, and every page can be reached from the README.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/programs";

const inFolder = (folder) => readdirSync(join(REPOSITORY, folder)).map((name) => join(folder, name));
const PAGES = inFolder("docs").filter((path) => path.endsWith(".md"));

const prose = (page) => readFileSync(join(REPOSITORY, page), "utf8").replace(/^```.*?^```/gms, "");

/** As GitHub makes them. */
const anchors = (page) =>
  [...prose(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );

const links = (page) =>
  [
    ...prose(page)
      .replace(/`[^`\n]*`/g, "")
      .matchAll(/]\((?![a-z]+:)([^)#]*)(?:#([^)]*))?\)/g),
  ].map(([, path, anchor]) => ({
    page,
    path: path ? relative(REPOSITORY, join(REPOSITORY, dirname(page), path)) : page,
    anchor,
  }));

const ALL = ["README.md", ...PAGES].flatMap(links);

test("every link names a file, and a heading in it", () => {
  const isBroken = ({ path, anchor }) =>
    !existsSync(join(REPOSITORY, path)) || (anchor && !anchors(path).includes(anchor));
  expect(ALL.length).toBeGreaterThan(PAGES.length);
  expect(ALL.filter(isBroken)).toEqual([]);
});

test("the README lists every page, and every picture is shown", () => {
  expect(links("README.md").map(({ path }) => path)).toEqual(expect.arrayContaining(PAGES));
  expect(ALL.map(({ path }) => path)).toEqual(expect.arrayContaining(inFolder("docs/images")));
});
