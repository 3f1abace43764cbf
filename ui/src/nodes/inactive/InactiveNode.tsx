// A Schedule or a Monitor. The API can add them, but this version does not run them.

import { Placeholder } from "../../kit/notices";
import { t } from "../../locales";
import { focusFrame, useFocusRequest } from "../focus";
import { KINDS, type NodeOf } from "../kinds";
import { NodeFrame } from "../NodeFrame";

export function InactiveNode({ node }: { node: NodeOf<"schedule" | "monitor"> }) {
  useFocusRequest(node.id, focusFrame);
  const summary = node.kind === "schedule" ? node.payload : node.path;
  return (
    <NodeFrame node={node} detail={summary} summary={summary} status={{ text: t("inactive.status"), tone: "neutral" }}>
      <Placeholder icon={KINDS[node.kind].icon} text={t(`inactive.${node.kind}`)} />
    </NodeFrame>
  );
}
