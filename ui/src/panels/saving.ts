// What must reach the core before the page goes.

import { saveChatDrafts } from "../nodes/chat/composer/drafts";
import { saveAll } from "../nodes/document/sessions";

export const saveBeforeLeaving = () => Promise.all([saveAll(), saveChatDrafts()]);
