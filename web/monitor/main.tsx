import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import "../common/base.css";
import { queryClient } from "../common/use-answer.ts";
import { App } from "./app.tsx";
import "./monitor.css";

createRoot(document.getElementById("app") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
);
