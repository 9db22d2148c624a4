import { createRoot } from "react-dom/client";
import "../common/base.css";
import { App } from "./app.tsx";

createRoot(document.getElementById("app") as HTMLElement).render(<App />);
