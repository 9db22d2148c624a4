import { createRoot } from "react-dom/client";
import "../common/base.css";
import { App } from "./app.tsx";

// The table keeps its cursor in the settings of a page, so the address must name one.
if (!location.hash) history.replaceState(null, "", "#open");
createRoot(document.getElementById("app") as HTMLElement).render(<App />);
