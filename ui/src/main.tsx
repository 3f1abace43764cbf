// Starts the UI.

import { createRoot } from "react-dom/client";

createRoot(document.getElementById("root")!).render(<h1>Patchbay</h1>);
