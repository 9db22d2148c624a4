import dagre from "@dagrejs/dagre";
import { type ReactElement, useMemo, useState } from "react";
import { counted, percent } from "../../../src/core/words.ts";
import type { Drawing, ProcessMap } from "../../../src/review/insights/map-schema.ts";
import { ZoomFrame } from "./zoom-frame.tsx";
import "./process-map.css";

type Shares = { readonly deviant: number; readonly normal: number };
type Point = { readonly x: number; readonly y: number };
type Box = Point & { readonly width: number; readonly height: number };

const NODE = { width: 184, height: 40 };
const LINE = 16;
const CORNER = 24;
const MOST_FIRST_WIDTH = 1200;
const MOST_LETTERS = 24;
const MOST_ROWS = 14;
const LEAST_GAP = 0.05;
const LEAST_RATIO = 1.15;
const ENDS = [
  ["-1", "start"],
  ["-2", "end"],
];

/** The group in which something is clearly more common. */
function leaning({ deviant, normal }: Shares): "deviant" | "normal" | "both" {
  if (Math.abs(deviant - normal) < LEAST_GAP || Math.max(deviant, normal) < LEAST_RATIO * Math.min(deviant, normal))
    return "both";
  return deviant > normal ? "deviant" : "normal";
}

function sharesText({ deviant, normal }: Shares): string {
  return `▲ ${percent(deviant)}  ● ${percent(normal)}`;
}

/** Only the corners are rounded, since a label sits on one of the points and must stay on its arrow. */
function curveThrough(points: readonly Point[]): string {
  const near = (corner: Point, other: Point): string => {
    const [dx, dy] = [other.x - corner.x, other.y - corner.y];
    const share = Math.min(0.5, CORNER / Math.hypot(dx, dy));
    return `${corner.x + share * dx},${corner.y + share * dy}`;
  };
  const [first, last] = [points[0], points[points.length - 1]];
  const bends = points
    .slice(1, -1)
    .map((corner, at) => `L${near(corner, points[at])}Q${corner.x},${corner.y} ${near(corner, points[at + 2])}`);
  return `M${first.x},${first.y}${bends.join("")}L${last.x},${last.y}`;
}

/** Dagre draws a step from a node to itself badly and keeps no room for its label, so that is a line in the node. */
function loopOf({ edges }: Drawing, node: number): Shares | undefined {
  return edges.find(({ from, to }) => from === node && to === node);
}

function laidOut(drawing: Drawing) {
  const graph = new dagre.graphlib.Graph().setGraph({
    nodesep: 18,
    ranksep: 18,
    edgesep: 12,
    marginx: 16,
    marginy: 12,
  });
  for (const [id] of ENDS) graph.setNode(id, { width: 48, height: 20 });
  for (const at of drawing.nodes.keys())
    graph.setNode(String(at), { ...NODE, height: NODE.height + (loopOf(drawing, at) ? LINE : 0) });
  for (const edge of drawing.edges.filter(({ from, to }) => from !== to)) {
    const label = leaning(edge) === "both" ? {} : { width: 112, height: 14, labelpos: "c" };
    graph.setEdge(String(edge.from), String(edge.to), { ...label, weight: 1 + Math.round(10 * edge.normal) });
  }
  dagre.layout(graph);
  return graph;
}

/** The usual level, or a lower one if that would be too wide to follow on a laptop. */
function firstLevel({ levels, nodes, edges }: ProcessMap): number {
  const fits = (drawing: Drawing): boolean =>
    drawing.nodes.length <= nodes.length &&
    drawing.edges.length <= edges.length &&
    (laidOut(drawing).graph().width ?? 0) <= MOST_FIRST_WIDTH;
  return Math.max(0, levels.findLastIndex(fits));
}

function Activity({ node, loop, box }: { node: Drawing["nodes"][number]; loop?: Shares; box: Box }): ReactElement {
  const { x, y, width, height } = box;
  const { activity } = node;
  return (
    <g className={`node ${leaning(node)}`} transform={`translate(${x},${y - height / 2})`}>
      <title>{activity}</title>
      <rect x={-width / 2} width={width} height={height} rx={5} />
      <text y={12}>{activity.length > MOST_LETTERS ? `${activity.slice(0, MOST_LETTERS - 1)}…` : activity}</text>
      <text y={12 + LINE} className="shares">
        {sharesText(node)}
      </text>
      {loop && (
        <text y={12 + 2 * LINE} className={`shares loop ${leaning(loop)}`}>
          again: {sharesText(loop)}
        </text>
      )}
    </g>
  );
}

export function ProcessMapView({ map }: { map: ProcessMap }): ReactElement {
  const { levels } = map;
  const [chosen, setChosen] = useState(() => firstLevel(map));
  const level = Math.min(chosen, levels.length - 1);
  const drawing = levels[level];
  const graph = useMemo(() => laidOut(drawing), [drawing]);
  const { width = 0, height = 0 } = graph.graph();
  const nameOf = (node: number): string => drawing.nodes[node]?.activity ?? ENDS[-1 - node][1];
  const edges = drawing.edges.map((edge) => ({ ...edge, kind: leaning(edge) }));
  const arrows = edges
    .filter(({ from, to }) => from !== to)
    .map((edge) => ({ ...edge, laid: graph.edge(String(edge.from), String(edge.to)) }));
  const slider = (
    <label>
      Detail
      <input
        type="range"
        max={levels.length - 1}
        value={level}
        disabled={levels.length < 2}
        onChange={(event) => setChosen(event.target.valueAsNumber)}
      />
      <span className="faint">
        {drawing.nodes.length} of {counted(drawing.nodes.length + drawing.hidden, "activity", "activities")}
      </span>
    </label>
  );
  const partings = edges
    .filter(({ kind }) => kind !== "both")
    .sort((a, b) => Math.abs(b.deviant - b.normal) - Math.abs(a.deviant - a.normal));
  return (
    <div className="map">
      <ZoomFrame
        label="Process map. The table beside it lists the same differences."
        {...{ width, height }}
        focusX={graph.node("-1").x}
        tools={slider}
      >
        {["deviant", "normal", "both"].map((kind) => (
          <marker
            key={kind}
            id={`tip-${kind}`}
            className={kind}
            viewBox="0 0 8 8"
            refX="7"
            refY="4"
            markerWidth="9"
            markerHeight="9"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0 0L8 4L0 8z" />
          </marker>
        ))}
        {arrows.map(({ from, to, kind, laid, deviant, normal }) => (
          <path
            key={`${from} ${to}`}
            className={`edge ${kind}`}
            d={curveThrough(laid.points)}
            strokeWidth={1 + 2 * Math.max(deviant, normal)}
            markerEnd={`url(#tip-${kind})`}
          />
        ))}
        {arrows
          .filter(({ kind }) => kind !== "both")
          .map((edge) => (
            <text
              key={`${edge.from} ${edge.to}`}
              className={`shares step ${edge.kind}`}
              x={edge.laid.x}
              y={edge.laid.y}
            >
              {sharesText(edge)}
            </text>
          ))}
        {ENDS.map(([id, name]) => (
          <text key={id} className="shares" x={graph.node(id).x} y={graph.node(id).y}>
            {name}
          </text>
        ))}
        {drawing.nodes.map((node, at) => (
          <Activity key={node.activity} node={node} loop={loopOf(drawing, at)} box={graph.node(String(at))} />
        ))}
      </ZoomFrame>
      <table className="ruled">
        <thead>
          <tr>
            <th>Step</th>
            <th className="number">▲ deviant</th>
            <th className="number">● normal</th>
          </tr>
        </thead>
        <tbody>
          {partings.slice(0, MOST_ROWS).map(({ from, to, deviant, normal }) => (
            <tr key={`${from} ${to}`}>
              <th scope="row">
                {nameOf(from)} → {nameOf(to)}
              </th>
              <td className="number">{deviant > normal ? <b>{percent(deviant)}</b> : percent(deviant)}</td>
              <td className="number">{normal > deviant ? <b>{percent(normal)}</b> : percent(normal)}</td>
            </tr>
          ))}
          {!partings.length && (
            <tr>
              <td colSpan={3} className="faint">
                The two groups take much the same steps.
              </td>
            </tr>
          )}
        </tbody>
      </table>
    </div>
  );
}
