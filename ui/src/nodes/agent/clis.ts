// Finds out which agent CLIs are installed.

import { core } from "../../ipc";
import { useQuery } from "../../kit/useQuery";

const load = () => core.call("agents_clis", {});

export const useClis = () => useQuery(load);
