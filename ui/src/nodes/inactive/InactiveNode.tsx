// A Monitor. The API can add one, but this version does not run it.

import { Placeholder } from "../../kit/notices";
import { t } from "../../locales";
import { focusFrame, useFocusRequest } from "../focus";
import { KINDS, type NodeOf } from "../kinds";
import { NodeFrame } from "../NodeFrame";

export function InactiveNode({ node }: { node: NodeOf<"monitor"> }) {
  useFocusRequest(node.id, focusFrame);
  return (
    <NodeFrame
      node={node}
      detail={node.path}
      summary={node.path}
      status={{ text: t("inactive.status"), tone: "neutral" }}
    >
      <Placeholder icon={KINDS[node.kind].icon} text={t("inactive.monitor")} />
    </NodeFrame>
  );
}
