import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import { type ReactElement, type ReactNode, useLayoutEffect, useRef, useState } from "react";

interface ZoomFrameProps {
  readonly label: string;
  /** The size of the drawing, and the place along its top that is shown first if it does not fit. */
  readonly width: number;
  readonly height: number;
  readonly focusX: number;
  readonly tools: ReactNode;
  readonly children: ReactNode;
}

/** Below this, text of 12 px is hard to read, so a large drawing opens with only a part in view. */
const LEAST_FIRST_SCALE = 0.9;
const STEP = 1.4;
const PAN = 80;
const ARROWS: Record<string, [x: number, y: number]> = {
  ArrowLeft: [PAN, 0],
  ArrowRight: [-PAN, 0],
  ArrowUp: [0, PAN],
  ArrowDown: [0, -PAN],
};

/** A drawing that can be dragged and zoomed. The plain wheel is left to scroll the page. */
export function ZoomFrame({ label, width, height, focusX, tools, children }: ZoomFrameProps): ReactElement {
  const frame = useRef<SVGSVGElement>(null);
  const [transform, setTransform] = useState(zoomIdentity);
  const [behaviour] = useState(() =>
    zoom<SVGSVGElement, unknown>()
      .scaleExtent([0.05, 3])
      .filter((event) => (event.type === "wheel" ? event.ctrlKey || event.metaKey : !event.button))
      .wheelDelta(({ deltaY }) => -Math.max(-0.4, Math.min(0.4, deltaY / 50)))
      .on("zoom", (event: D3ZoomEvent<SVGSVGElement, unknown>) => setTransform(event.transform)),
  );
  const selection = () => select(frame.current as SVGSVGElement);
  const scaleToFrame = (leastScale: number): void => {
    const box = (frame.current as SVGSVGElement).getBoundingClientRect();
    const scale = Math.max(leastScale, Math.min(1, box.width / width, box.height / height));
    behaviour.translateExtent([
      [0, 0],
      [width, height],
    ]);
    behaviour.scaleTo(selection(), scale);
    behaviour.translateTo(selection(), focusX, 0);
  };
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a drawing of another shape moves the view
  useLayoutEffect(() => {
    selection().call(behaviour);
    scaleToFrame(LEAST_FIRST_SCALE);
  }, [width, height]);
  return (
    <div className="zoom-frame">
      <div className="row">
        {tools}
        <span className="faint push">Drag to move. Ctrl and the wheel zoom.</span>
        <button type="button" aria-label="Zoom out" onClick={() => behaviour.scaleBy(selection(), 1 / STEP)}>
          −
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => behaviour.scaleBy(selection(), STEP)}>
          +
        </button>
        <button type="button" onClick={() => scaleToFrame(0)}>
          Show all
        </button>
      </div>
      <svg
        ref={frame}
        role="img"
        aria-label={label}
        style={{ height }}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys move the drawing
        tabIndex={0}
        onKeyDown={(event) => {
          const [x, y] = ARROWS[event.key] ?? [];
          if (x === undefined) return;
          event.preventDefault();
          behaviour.translateBy(selection(), x / transform.k, y / transform.k);
        }}
      >
        <g transform={transform.toString()}>{children}</g>
      </svg>
    </div>
  );
}
