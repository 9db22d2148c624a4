import * as Plot from "@observablehq/plot";
import { type ReactElement, useEffect, useRef, useState } from "react";

export function Chart({ options }: { options: Plot.PlotOptions }): ReactElement {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry.contentRect.width));
    observer.observe(holder.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    const frame = { width, height: 220, marginTop: 26, marginBottom: 36, style: { fontSize: "11.5px" } };
    if (width) holder.current?.replaceChildren(Plot.plot({ ...frame, ...options }));
  }, [options, width]);
  return <div ref={holder} className="chart" />;
}
