// The skills that an agent is offered, and those that it is not, with the reason.

import { Copy } from "lucide-react";
import { useCallback } from "react";
import { core, type Skill, type SkillScope } from "../../ipc";
import { IconButton } from "../../kit/Button";
import { copy } from "../../kit/clipboard";
import { Section } from "../../kit/Dialog";
import { Rows } from "../../kit/Rows";
import { useLiveQuery } from "../../kit/useLiveQuery";
import { Worded } from "../../kit/Worded";
import { t } from "../../locales";
import { Absence, changesExtensions, HowToAdd, matches, Path, type TabProps } from "./parts";

/** In the order in which they win a name. */
const SCOPES: SkillScope[] = ["project", "global", "package"];

export function Skills({ node, query }: TabProps) {
  const listSkills = useCallback(() => core.call("skills_list", { node }), [node]);
  const { data, error } = useLiveQuery(listSkills, changesExtensions);
  const shown = data?.filter(({ name, description }) => matches(query, name, description)) ?? [];
  return (
    <>
      <Absence tab="skills" all={data} shown={shown} error={error} />
      {SCOPES.map((scope) => {
        const skills = shown.filter((skill) => skill.scope === scope);
        return (
          skills.length > 0 && (
            <Section key={scope} title={t(`extensions.skills.scope.${scope}`)}>
              <Rows>
                {skills.map((skill) => (
                  <SkillRow key={skill.path} skill={skill} />
                ))}
              </Rows>
            </Section>
          )
        );
      })}
      <HowToAdd tab="skills" startsOpen={data?.length === 0} />
    </>
  );
}

const SkillRow = ({ skill: { name, description, path, problem } }: { skill: Skill }) => (
  <li data-skill={name} className="flex flex-col gap-0.5 px-3 py-2 text-sm wrap-anywhere select-text">
    <div className="flex items-center justify-between gap-2">
      <span dir="auto" className="truncate text-base font-medium">
        {name}
      </span>
      <IconButton small icon={Copy} label={t("extensions.skills.copyPath", { name })} onClick={() => copy(path)} />
    </div>
    <p className="text-muted">{description}</p>
    {problem && (
      <p className="text-danger">
        <Worded text={t("extensions.skills.notOffered", { problem })} />
      </p>
    )}
    <Path path={path} />
  </li>
);
